// Package service holds Parley's rules: who may do what, and what each write changes. It learns who
// is asking from share.Viewer, and only when the answer depends on it.
package service

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/singleflight"

	"github.com/parley/parley/internal/cache"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/metrics"
	"github.com/parley/parley/internal/panics"
	"github.com/parley/parley/internal/presence"
	"github.com/parley/parley/internal/store"
	"github.com/parley/parley/internal/stream"
	"github.com/parley/parley/internal/timeline"
)

const (
	purgeCheckInterval = 2 * time.Second
	maxPruneInterval   = time.Minute
)

// Config is what an operator decides.
type Config struct {
	PostKeyPrefixes []string
	ReminderURLs    map[domain.ReminderKind]string
	WritesPerMinute int
	CacheWindow     int
	OnlineTimeout   time.Duration
	EventRetention  time.Duration
	// Timeout bounds the work that several requests share, such as a commit.
	Timeout time.Duration
}

// Service is safe for concurrent use.
type Service struct {
	config    Config
	db        *store.Store
	cache     *cache.Cache
	heads     *stream.Heads
	hub       *stream.Hub
	timelines *timeline.Timelines
	presence  *presence.Tracker
	metrics   *metrics.Metrics
	log       *slog.Logger

	queues     queues
	profiles   *otter.Cache[domain.UserID, *domain.User]
	erased     *otter.Cache[domain.UserID, struct{}]
	allowance  *allowance
	moderation *allowance
	// lifetime ends when the node stops, and with it the purges in progress.
	lifetime context.Context
	words    atomic.Pointer[wordList]
	purges   singleflight.Group
}

// New returns a Service that must be run for events and presence to reach other nodes.
func New(lifetime context.Context, config Config, db *store.Store, redis *cache.Cache, m *metrics.Metrics, log *slog.Logger) *Service {
	heads := stream.NewHeads(db, config.Timeout)
	return &Service{
		lifetime: lifetime, config: config, db: db, cache: redis, heads: heads, metrics: m, log: log,
		hub:        stream.NewHub(db, redis, heads, m),
		timelines:  timeline.New(db, redis, config.CacheWindow, m),
		presence:   presence.New(redis, db.Epoch, config.OnlineTimeout),
		profiles:   newProfileCache(),
		erased:     newErasureCache(),
		allowance:  newAllowance(redis, db.Epoch, "writes", config.WritesPerMinute, domain.Viewer.IsAdmin),
		moderation: newAllowance(redis, db.Epoch, "moderation", moderationFactor*config.WritesPerMinute, domain.Viewer.ModeratesSite),
	}
}

// Presence is told by the transport who is connected.
func (s *Service) Presence() *presence.Tracker { return s.presence }

// Heads tells the transport whether a shared response is still current.
func (s *Service) Heads() *stream.Heads { return s.heads }

// Epoch changes, within seconds, after the database has been restored.
func (s *Service) Epoch() int64 { return s.db.Epoch() }

// Run does the background work until the lifetime ends.
func (s *Service) Run() {
	ctx := s.lifetime
	defer s.moderation.local.StopAllGoroutines()
	defer s.profiles.StopAllGoroutines()
	defer s.erased.StopAllGoroutines()
	defer s.allowance.local.StopAllGoroutines()
	var jobs sync.WaitGroup
	jobs.Go(func() { panics.Restart(ctx, s.log, "the hub", s.hub.Run) })
	jobs.Go(func() { panics.Restart(ctx, s.log, "presence", s.presence.Run) })
	jobs.Go(func() { s.every(ctx, purgeCheckInterval, "total the places", s.db.FoldPlaceCounts) })
	jobs.Go(func() { s.every(ctx, purgeCheckInterval, "read the epoch", s.db.RefreshEpoch) })
	jobs.Go(func() { s.every(ctx, purgeCheckInterval, "learn of erasures", s.learnOfErasures) })
	jobs.Go(func() { s.every(ctx, purgeCheckInterval, "resume purges", s.resumePurges) })
	jobs.Go(func() {
		s.every(ctx, min(s.config.EventRetention/2, maxPruneInterval), "prune", func(ctx context.Context) error {
			return s.db.Prune(ctx, s.config.EventRetention)
		})
	})
	jobs.Wait()
}

// every logs only the first of a run of failures.
func (s *Service) every(ctx context.Context, interval time.Duration, name string, job func(context.Context) error) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		err := panics.Catch(func() error { return job(ctx) })
		if err != nil && !failing && ctx.Err() == nil {
			s.log.WarnContext(ctx, "a background job failed and will be retried", "job", name, "error", err)
		}
		failing = err != nil
	}
}
