package presence

import (
	"context"
	"sync"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/storage/cache"
)

const (
	// leaseRenewal is the longest pause between a node's reports while it has connections.
	leaseRenewal = cache.ConnectionLease / 3
	// seenInterval is how often a connected user who makes no request counts as seen.
	seenInterval = 30 * time.Second
)

// connections knows which users have a websocket or an event stream open on this node.
type connections struct {
	mu    sync.Mutex
	users map[domain.UserID]*connected
	// changed are the users who have come or gone since the last report.
	changed map[domain.UserID]struct{}

	// Only the Job uses these. lastReport is empty if Redis may have none.
	lastReport string
	reportedAt time.Time
}

type connected struct {
	count  int
	seenAt time.Time
}

// AddConnection notes that a user's websocket or event stream has opened, with +1, or closed, with -1. It ignores guests.
func (t *Tracker) AddConnection(user domain.UserID, step int) {
	if user == 0 {
		return
	}
	now := time.Now()
	t.Seen(user, now)
	c := &t.connections
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.users[user] == nil {
		c.users[user] = &connected{seenAt: now}
		c.changed[user] = struct{}{}
	}
	c.users[user].count += step
	if c.users[user].count == 0 {
		delete(c.users, user)
		c.changed[user] = struct{}{}
	}
}

// seeConnected keeps the connected users online.
func (t *Tracker) seeConnected(now time.Time) {
	interval := min(seenInterval, t.timeout/3)
	c := &t.connections
	c.mu.Lock()
	defer c.mu.Unlock()
	for user, known := range c.users {
		if now.Sub(known.seenAt) >= interval {
			known.seenAt = now
			t.Seen(user, now)
		}
	}
}

func (t *Tracker) reportConnections(ctx context.Context, now time.Time) {
	c := &t.connections
	isUp := t.cache.Up()
	changes, hasUsers := c.takeChanges(isUp && c.lastReport == "")
	if !isUp {
		c.lastReport = ""
		return
	}
	needsRenewal := hasUsers && now.Sub(c.reportedAt) >= leaseRenewal
	if len(changes) == 0 && !needsRenewal {
		return
	}
	c.reportedAt = now
	c.lastReport, _ = t.cache.ReportConnections(ctx, t.epoch(), c.lastReport, changes) // After a failure, the next has everyone.
	if !hasUsers {
		c.lastReport = "" // The lease will run out.
	}
}

// takeChanges returns who has come or gone, and if asked also all who have stayed.
func (c *connections) takeChanges(everyone bool) (changes []cache.Connection, hasUsers bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if everyone {
		for user := range c.users {
			c.changed[user] = struct{}{}
		}
	}
	for user := range c.changed {
		changes = append(changes, cache.Connection{User: user, IsOpen: c.users[user] != nil})
	}
	c.changed = map[domain.UserID]struct{}{}
	return changes, len(c.users) > 0
}

// AreConnected reports which of the users have a websocket or an event stream open. Without Redis it knows only of this node.
func (t *Tracker) AreConnected(ctx context.Context, users []domain.UserID) map[domain.UserID]bool {
	areConnected := t.cache.ConnectedElsewhere(ctx, t.epoch(), users)
	c := &t.connections
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, user := range users {
		if c.users[user] != nil {
			areConnected[user] = true
		}
	}
	return areConnected
}
