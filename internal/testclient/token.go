package testclient

import (
	"maps"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"
)

// Claims are the claims of a token, such as sub, name and role.
type Claims = jwt.MapClaims

// Token signs claims with HS256. Unless they say otherwise, it was issued now and lasts an hour.
func Token(t T, secret string, claims Claims) string {
	t.Helper()
	now := time.Now()
	all := Claims{"iat": now.Unix(), "exp": now.Add(time.Hour).Unix()}
	maps.Copy(all, claims)
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, all).SignedString([]byte(secret))
	require.NoError(t, err)
	return token
}
