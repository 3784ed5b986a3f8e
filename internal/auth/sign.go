package auth

import (
	"cmp"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/parley/parley/internal/domain"
)

// Sign returns an HS256 token that a Verifier with this Config accepts. The name and the role may be empty.
func (c Config) Sign(subject, name, role string, ttl time.Duration) (string, error) {
	if len(c.Secret) == 0 {
		return "", errors.New("signing a token needs PARLEY_JWT_SECRET")
	}
	if err := domain.CheckKey("the subject", subject, domain.MaxSubjectSize); err != nil {
		return "", err
	}
	now := time.Now()
	claims := jwt.MapClaims{"sub": subject, "iat": now.Unix(), "exp": now.Add(ttl).Unix()}
	for claim, value := range map[string]string{"name": name, "iss": c.Issuer, "aud": c.Audience, cmp.Or(c.RoleClaim, "role"): role} {
		if value != "" {
			claims[claim] = value
		}
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(c.Secret)
}
