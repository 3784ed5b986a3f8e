// Package service holds Parley's rules: what each operation checks, and what it changes. Package access
// says who may, and package commit makes the change. Each exported method says who may call it.
package service

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/batch"
	"github.com/parley/parley/internal/cache"
	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/memo"
	"github.com/parley/parley/internal/metrics"
	"github.com/parley/parley/internal/presence"
	"github.com/parley/parley/internal/store"
	"github.com/parley/parley/internal/stream"
	"github.com/parley/parley/internal/timeline"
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
	Access   *access.Checker
	Heads    *stream.Heads
	Hub      *stream.Hub
	Presence *presence.Tracker

	// lifetime ends when the node stops, and with it the purges in progress.
	lifetime  context.Context
	config    Config
	db        *store.Store
	cache     *cache.Cache
	commits   *commit.Engine
	announcer *announcer
	timelines *timeline.Timelines
	log       *slog.Logger

	profiles *profiles
	signIns  signIns
	tallies  batch.Batcher[[]*domain.Inbox, map[domain.UserID]*domain.Inbox]
	erased   memo.Cache[domain.UserID, struct{}]
	limiter  *limiter
	words    atomic.Pointer[wordList]
	purges   singleflight.Group
}

// New returns a Service that must be run for events and presence to reach other nodes.
func New(lifetime context.Context, config Config, db *store.Store, redis *cache.Cache, m *metrics.Metrics, log *slog.Logger) *Service {
	heads := stream.NewHeads(db, config.Timeout)
	s := &Service{
		Access: access.NewChecker(db, heads), Heads: heads, Hub: stream.NewHub(db, redis, heads, m),
		Presence: presence.New(redis, db.Epoch, config.OnlineTimeout),
		lifetime: lifetime, config: config, db: db, cache: redis, log: log,
		timelines: timeline.New(db, redis, config.CacheWindow, config.Timeout, m, log),
		profiles:  newProfiles(db, config.Timeout),
		erased:    newErasureCache(),
		limiter:   newLimiter(redis, db.Epoch, config),
	}
	s.startSignIns()
	s.tallies.Timeout, s.tallies.Fetch = config.Timeout, s.readTallies
	s.announcer = newAnnouncer(s)
	s.commits = commit.New(db, config.Timeout, s.announcer.announce, m)
	return s
}

// Epoch changes, within seconds, after the database has been restored.
func (s *Service) Epoch() int64 { return s.db.Epoch() }
