package signin

import (
	"context"
	"strings"
	"time"

	"github.com/parley/parley/internal/core/service"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/identity/token"
	"github.com/parley/parley/internal/lib/batch"
	"github.com/parley/parley/internal/lib/memo"
)

const (
	sessionsMemory = 64 << 20
	// sessionOverhead is about what the cache spends on an entry beside its token.
	sessionOverhead = 256
)

// Sessions turns the Authorization of a request into its viewer.
// It remembers verified tokens, because checking a signature costs as much as serving a shared page.
type Sessions struct {
	verifier *token.Verifier
	own      *Service
	service  *service.Service
	byToken  memo.Cache[string, session]
}

type session struct {
	viewer domain.Viewer
	// epoch changes with a restore, after which the user may be gone.
	epoch int64
}

// NewSessions returns Sessions that must be closed.
func NewSessions(verifier *token.Verifier, own *Service, s *service.Service) *Sessions {
	return &Sessions{verifier: verifier, own: own, service: s, byToken: memo.NewWeighed(memo.Limits{Size: sessionsMemory, Age: service.SessionLife},
		func(token string, _ session) int { return len(token) + sessionOverhead })}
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
	if found && known.epoch == epoch && s.Check(known.viewer, now) == nil {
		s.service.Presence.Seen(known.viewer.ID, now)
		return known.viewer, nil
	}
	viewer, err := batch.Within(ctx, func() (domain.Viewer, error) { return s.signIn(ctx, authorization) })
	if err == nil {
		s.byToken.Set(authorization, session{viewer: viewer, epoch: epoch})
		s.service.Presence.Seen(viewer.ID, now)
	}
	return viewer, err
}

// Check fails if a connected viewer's token has expired or the user is erased.
func (s *Sessions) Check(viewer domain.Viewer, now time.Time) error {
	return s.service.CheckSession(viewer, now)
}

func (s *Sessions) signIn(ctx context.Context, authorization string) (domain.Viewer, error) {
	scheme, bearer, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return domain.Viewer{}, domain.Errorf(domain.CodeUnauthenticated, `Authorization must be "Bearer" and a token`)
	}
	bearer = strings.TrimSpace(bearer)
	if token.IsIssued(bearer) {
		return s.own.Viewer(ctx, bearer)
	}
	identity, err := s.verifier.Verify(ctx, bearer)
	if err != nil {
		return domain.Viewer{}, err
	}
	return s.service.SignIn(ctx, identity)
}
