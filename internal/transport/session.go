package transport

import (
	"context"
	"strings"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/service"
)

const (
	maxSessionMemory = 64 << 20
	// entryOverhead is about what a cache spends on an entry beside its strings.
	entryOverhead = 256
)

// sessions remembers verified tokens: checking a signature costs as much as serving a shared page.
type sessions struct {
	config  Config
	byToken *otter.Cache[string, session]
}

type session struct {
	viewer domain.Viewer
	// epoch changes with a restore, after which the user may be gone.
	epoch int64
}

func newSessions(config Config) *sessions {
	return &sessions{config: config, byToken: otter.Must(&otter.Options[string, session]{
		MaximumWeight:    maxSessionMemory,
		Weigher:          func(token string, _ session) uint32 { return uint32(len(token) + entryOverhead) },
		ExpiryCalculator: otter.ExpiryWriting[string, session](service.SessionLife),
	})}
}

// viewer returns a guest only if there is no authorization at all.
func (s *sessions) viewer(ctx context.Context, authorization string, now time.Time) (domain.Viewer, error) {
	if authorization == "" {
		return domain.Viewer{}, nil
	}
	epoch := s.config.Service.Epoch()
	known, found := s.byToken.GetIfPresent(authorization)
	if !found || known.epoch != epoch || s.config.Service.CheckSession(known.viewer, now) != nil {
		viewer, err := within(ctx, func() (domain.Viewer, error) { return s.signIn(ctx, authorization) })
		if err != nil {
			return domain.Viewer{}, err
		}
		known = session{viewer: viewer, epoch: epoch}
		s.byToken.Set(authorization, known)
	}
	s.config.Service.Presence().Seen(known.viewer.ID, now)
	return known.viewer, nil
}

func (s *sessions) signIn(ctx context.Context, authorization string) (domain.Viewer, error) {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return domain.Viewer{}, domain.Errorf(domain.CodeUnauthenticated, `Authorization must be "Bearer" and a token`)
	}
	identity, err := s.config.Verifier.Verify(ctx, strings.TrimSpace(token))
	if err != nil {
		return domain.Viewer{}, err
	}
	return s.config.Service.SignIn(ctx, identity)
}
