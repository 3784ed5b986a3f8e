package testenv

import (
	"cmp"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Secret is the HS256 key of the servers under test.
const Secret = "a-secret-for-tests-and-for-nothing-else"

// User is who a token speaks for. Only Subject is required.
type User struct {
	Subject, Name, Role string
	// TTL is a day by default. A negative one makes a token that has expired.
	TTL time.Duration
}

// Token returns a JWT for the user, signed with Secret.
func Token(user User) string {
	now := time.Now()
	claims := jwt.MapClaims{
		"sub":  user.Subject,
		"name": cmp.Or(user.Name, user.Subject),
		"iat":  now.Unix(),
		"exp":  now.Add(cmp.Or(user.TTL, 24*time.Hour)).Unix(),
	}
	if user.Role != "" {
		claims["role"] = user.Role
	}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(Secret))
	if err != nil {
		panic(err) // strings and integers always encode, and any bytes are an HMAC key
	}
	return token
}
