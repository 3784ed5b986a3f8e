package plain

import (
	"context"
	"net/http"
	"strings"

	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/golang-jwt/jwt/v5"

	"github.com/parley/parley/bench/baseline/plain/graph"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/internal/testenv"
)

type viewerKey struct{}

type claims struct {
	jwt.RegisteredClaims
	Name string `json:"name"`
}

var tokenParser = jwt.NewParser(jwt.WithValidMethods([]string{"HS256"}), jwt.WithExpirationRequired())

// viewer is nil for a guest.
func viewer(ctx context.Context) *graph.User {
	user, _ := ctx.Value(viewerKey{}).(*graph.User)
	return user
}

// signIn needs no query, since a user's ID follows from their subject.
func signIn(ctx context.Context, authorization string) (context.Context, error) {
	if authorization == "" {
		return ctx, nil
	}
	var token claims
	key := func(*jwt.Token) (any, error) { return []byte(testenv.Secret), nil }
	if _, err := tokenParser.ParseWithClaims(strings.TrimPrefix(authorization, "Bearer "), &token, key); err != nil {
		return ctx, err
	}
	return context.WithValue(ctx, viewerKey{}, &graph.User{ID: chatter.UserID(token.Subject), Name: token.Name}), nil
}

func signInRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, err := signIn(r.Context(), r.Header.Get("Authorization"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func signInSocket(ctx context.Context, payload transport.InitPayload) (context.Context, *transport.InitPayload, error) {
	ctx, err := signIn(ctx, payload.Authorization())
	return ctx, nil, err
}
