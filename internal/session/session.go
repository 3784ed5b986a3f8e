// Package session turns the Authorization of a request into its viewer.
package session

import (
	"context"
	"strings"
	"time"

	"github.com/parley/parley/internal/auth"
	"github.com/parley/parley/internal/batch"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/memo"
	"github.com/parley/parley/internal/service"
	"github.com/parley/parley/internal/signin"
)

const (
	maxMemory = 64 << 20
	// entryOverhead is about what the cache spends on an entry beside its token.
	entryOverhead = 256
)

// Sessions remembers verified tokens: checking a signature costs as much as serving a shared page.
type Sessions struct {
	verifier *auth.Verifier
	own      *signin.Service
	service  *service.Service
	byToken  memo.Cache[string, session]
}

type session struct {
	viewer domain.Viewer
	// epoch changes with a restore, after which the user may be gone.
	epoch int64
}

// New returns Sessions that must be closed.
func New(verifier *auth.Verifier, own *signin.Service, s *service.Service) *Sessions {
	return &Sessions{verifier: verifier, own: own, service: s, byToken: memo.NewWeighed(memo.Limits{Size: maxMemory, Age: service.SessionLife},
		func(token string, _ session) int { return len(token) + entryOverhead })}
}

// Close frees the cache.
func (s *Sessions) Close() { s.byToken.Close() }

// Viewer returns a guest only if there is no authorization at all. It notes that a user is online.
func (s *Sessions) Viewer(ctx context.Context, authorization string, now time.Time) (domain.Viewer, error) {
	if authorization == "" {
		return domain.Viewer{}, nil
	}
	epoch := s.service.Epoch()
	known, found := s.byToken.Get(authorization)
	if found && known.epoch == epoch && s.Renew(known.viewer, now) == nil {
		return known.viewer, nil
	}
	viewer, err := batch.Within(ctx, func() (domain.Viewer, error) { return s.signIn(ctx, authorization) })
	if err == nil {
		s.byToken.Set(authorization, session{viewer: viewer, epoch: epoch})
		s.service.Presence.Seen(viewer.ID, now)
	}
	return viewer, err
}

// Renew fails if a connected viewer's token has expired or the user is erased, and else notes that they are online.
func (s *Sessions) Renew(viewer domain.Viewer, now time.Time) error {
	err := s.service.CheckSession(viewer, now)
	if err == nil && viewer.SignedIn() {
		s.service.Presence.Seen(viewer.ID, now)
	}
	return err
}

func (s *Sessions) signIn(ctx context.Context, authorization string) (domain.Viewer, error) {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return domain.Viewer{}, domain.Errorf(domain.CodeUnauthenticated, `Authorization must be "Bearer" and a token`)
	}
	if token = strings.TrimSpace(token); auth.IsIssued(token) {
		return s.own.Viewer(ctx, token)
	}
	identity, err := s.verifier.Verify(ctx, token)
	if err != nil {
		return domain.Viewer{}, err
	}
	return s.service.SignIn(ctx, identity)
}
