// Package auth reads and writes the JWTs by which the host application says who a user is.
package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/time/rate"

	"github.com/parley/parley/internal/domain"
)

const (
	maxTokenSize = 16 << 10
	// A token with an unknown key ID makes the key set be fetched again, but only this often.
	unknownKeyInterval = time.Second
	keyRefreshInterval = 5 * time.Minute
	keyFetchTimeout    = 5 * time.Second
)

// Config needs a Secret, a JWKSURL or both.
type Config struct {
	Secret  []byte
	JWKSURL string
	// Issuer and Audience, where set, bind every token.
	Issuer, Audience string
	// RoleClaim is a dotted path to a string or a list of strings.
	RoleClaim string
}

// Verifier checks tokens. Each kind of key is tied to its algorithms, whatever a token claims.
type Verifier struct {
	config Config
	parser *jwt.Parser
	keys   keyfunc.Keyfunc
}

// NewVerifier keeps the key set fresh until ctx ends. A provider that is down does not stop it.
func NewVerifier(ctx context.Context, config Config, log *slog.Logger) (*Verifier, error) {
	v := &Verifier{config: config}
	var methods []string
	if len(config.Secret) > 0 {
		methods = append(methods, jwt.SigningMethodHS256.Alg())
	}
	if config.JWKSURL != "" {
		methods = append(methods, jwt.SigningMethodRS256.Alg(), jwt.SigningMethodES256.Alg())
		var err error
		if v.keys, err = watchKeys(ctx, config.JWKSURL, log); err != nil {
			return nil, fmt.Errorf("PARLEY_JWKS_URL: %w", err)
		}
	}
	options := []jwt.ParserOption{jwt.WithValidMethods(methods), jwt.WithExpirationRequired(), jwt.WithIssuer(config.Issuer)}
	if config.Audience != "" {
		options = append(options, jwt.WithAudience(config.Audience))
	}
	v.parser = jwt.NewParser(options...)
	return v, nil
}

func watchKeys(ctx context.Context, address string, log *slog.Logger) (keyfunc.Keyfunc, error) {
	return keyfunc.NewDefaultOverrideCtx(ctx, []string{address}, keyfunc.Override{
		HTTPTimeout:       keyFetchTimeout,
		RateLimitWaitMax:  2 * unknownKeyInterval,
		RefreshInterval:   keyRefreshInterval,
		RefreshUnknownKID: rate.NewLimiter(rate.Every(unknownKeyInterval), 1),
		RefreshErrorHandlerFunc: func(string) func(context.Context, error) {
			return func(ctx context.Context, err error) {
				if request, ok := errors.AsType[*url.Error](err); ok {
					err = request.Err // Without the address, whose query may hold a secret.
				}
				log.WarnContext(ctx, "the keys at PARLEY_JWKS_URL could not be fetched", "error", err)
			}
		},
	})
}

// Verify returns what a token says, or UNAUTHENTICATED with the reason.
func (v *Verifier) Verify(ctx context.Context, token string) (domain.Identity, error) {
	if len(token) > maxTokenSize {
		return domain.Identity{}, refusal("token is larger than 16 KiB")
	}
	claims := jwt.MapClaims{}
	_, err := v.parser.ParseWithClaims(token, claims, func(token *jwt.Token) (any, error) {
		if token.Method == jwt.SigningMethodHS256 {
			return v.config.Secret, nil
		}
		return v.providerKey(ctx, token)
	})
	if errors.Is(err, errNoKeys) {
		return domain.Identity{}, domain.Unavailable(errNoKeys)
	}
	if err != nil {
		return domain.Identity{}, refusal(reasonFor(err))
	}
	return identityOf(claims, cmp.Or(v.config.RoleClaim, "role"))
}

var errNoKeys = errors.New("no keys have come from PARLEY_JWKS_URL")

// providerKey does not blame the token for a provider that has been down since the start.
func (v *Verifier) providerKey(ctx context.Context, token *jwt.Token) (any, error) {
	key, err := v.keys.KeyfuncCtx(ctx)(token)
	if err != nil {
		if known, _ := v.keys.Storage().KeyReadAll(ctx); len(known) == 0 {
			return nil, errNoKeys
		}
	}
	return key, err
}

// reasonFor leaves out the library's details, which may quote the token or the provider's address.
func reasonFor(err error) string {
	for _, known := range []error{
		jwt.ErrTokenExpired, jwt.ErrTokenNotValidYet, jwt.ErrTokenInvalidIssuer, jwt.ErrTokenInvalidAudience,
		jwt.ErrTokenRequiredClaimMissing, jwt.ErrTokenSignatureInvalid, jwt.ErrTokenUnverifiable,
	} {
		if errors.Is(err, known) {
			return known.Error()
		}
	}
	return jwt.ErrTokenMalformed.Error()
}

func refusal(reason string) error { return domain.Errorf(domain.CodeUnauthenticated, "%s", reason) }
