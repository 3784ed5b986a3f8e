// Package presence knows who is online, who is connected, and how many watch each room. All may lag by a few seconds,
// and all fall back to what this node sees while there is no Redis.
package presence

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/jobs"
	"github.com/parley/parley/internal/storage/cache"
)

const reportInterval = time.Second

// Tracker notes what this node sees, and reports it to Redis once a second.
type Tracker struct {
	cache   *cache.Cache
	epoch   func() int64
	timeout time.Duration
	// users maps a UserID to its *sighting. Unrelated users share no lock.
	users       sync.Map
	connections connections

	mu      sync.Mutex
	viewers map[domain.PlaceID]audience
}

type sighting struct {
	// seenAt is the last request's time. reportedAt is the last that Redis was told, and only the Job touches it.
	seenAt     atomic.Int64
	reportedAt int64
}

// New returns a Tracker for which a user goes offline timeout after they were last seen.
func New(redis *cache.Cache, epoch func() int64, timeout time.Duration) *Tracker {
	return &Tracker{
		cache: redis, epoch: epoch, timeout: timeout, viewers: map[domain.PlaceID]audience{},
		connections: connections{users: map[domain.UserID]*connected{}, changed: map[domain.UserID]struct{}{}},
	}
}

// Job reports to Redis.
func (t *Tracker) Job() jobs.Job {
	resend := false
	interval := min(reportInterval, t.timeout/3)
	return jobs.Job{Name: "report presence", Every: interval, Run: func(ctx context.Context) error {
		now := time.Now()
		t.seeConnected(now)
		resend = t.reportUsers(ctx, resend)
		t.reportConnections(ctx, now)
		t.reportViewers(ctx)
		return nil
	}}
}

// Seen notes that a user has made a request, or is connected. It ignores guests.
func (t *Tracker) Seen(user domain.UserID, now time.Time) {
	if user == 0 {
		return
	}
	if known, ok := t.users.Load(user); ok {
		known.(*sighting).seenAt.Store(now.UnixMicro()) //nolint:forcetypeassert // All that the map holds.
		return
	}
	first := new(sighting)
	first.seenAt.Store(now.UnixMicro())
	t.users.Store(user, first)
}

// eachOnline visits the users seen within the timeout, and forgets the others.
func (t *Tracker) eachOnline(visit func(user domain.UserID, s *sighting, age time.Duration)) {
	now := time.Now()
	t.users.Range(func(key, value any) bool {
		user, s := key.(domain.UserID), value.(*sighting) //nolint:forcetypeassert // All that the map holds.
		if age := now.Sub(time.UnixMicro(s.seenAt.Load())); age < t.timeout {
			visit(user, s, max(age, 0))
		} else {
			t.users.Delete(user)
		}
		return true
	})
}

// reportUsers returns whether the next report must repeat everyone.
func (t *Tracker) reportUsers(ctx context.Context, everyone bool) bool {
	var sightings []cache.Sighting
	anyone := false
	t.eachOnline(func(user domain.UserID, s *sighting, age time.Duration) {
		anyone = true
		if seenAt := s.seenAt.Load(); t.cache.Up() && (everyone || seenAt != s.reportedAt) {
			s.reportedAt = seenAt
			sightings = append(sightings, cache.Sighting{User: user, Age: age})
		}
	})
	if !anyone {
		return false
	}
	lost, err := t.cache.ReportSightings(ctx, t.epoch(), t.timeout, sightings)
	return lost || err != nil
}

// Online lists who is online, most recently seen first.
func (t *Tracker) Online(ctx context.Context, w domain.Window) domain.Page[*domain.OnlineUser] {
	users, total, err := t.cache.OnlineUsers(ctx, t.epoch(), t.timeout, w.Slice())
	if err != nil {
		t.eachOnline(func(user domain.UserID, s *sighting, _ time.Duration) {
			users = append(users, &domain.OnlineUser{User: user, LastSeenAt: domain.Time(s.seenAt.Load())})
		})
		total = len(users)
	}
	page := domain.Paginate(w, domain.Entries(users))
	page.Total = total
	return page
}

// AreOnline reports which of the users are.
func (t *Tracker) AreOnline(ctx context.Context, users []domain.UserID) map[domain.UserID]bool {
	online := map[domain.UserID]bool{}
	reported, _ := t.cache.OnlineAmong(ctx, t.epoch(), t.timeout, users) // Without Redis, this node's own sightings are all there is.
	for _, user := range reported {
		online[user] = true
	}
	for _, user := range users {
		if known, ok := t.users.Load(user); ok && time.Since(time.UnixMicro(known.(*sighting).seenAt.Load())) < t.timeout { //nolint:forcetypeassert // All that the map holds.
			online[user] = true
		}
	}
	return online
}
