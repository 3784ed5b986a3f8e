package presence

import (
	"context"
	"maps"

	"github.com/parley/parley/internal/domain"
)

// AddViewers changes the number of this node's connections that watch a room.
func (t *Tracker) AddViewers(room domain.PlaceID, delta int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.viewers[room] += delta
}

// Viewers returns how many connections watch each room, on all nodes.
func (t *Tracker) Viewers(ctx context.Context, rooms []domain.PlaceID) map[domain.PlaceID]int {
	elsewhere := t.cache.ViewersElsewhere(ctx, t.epoch(), rooms)
	counts := make(map[domain.PlaceID]int, len(rooms))
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, room := range rooms {
		counts[room] = elsewhere[room] + t.viewers[room]
	}
	return counts
}

// reportViewers reports an emptied room once more, and then forgets it.
func (t *Tracker) reportViewers(ctx context.Context) {
	t.mu.Lock()
	counts := maps.Clone(t.viewers)
	maps.DeleteFunc(t.viewers, func(_ domain.PlaceID, count int) bool { return count == 0 })
	t.mu.Unlock()
	t.cache.ReportViewers(ctx, t.epoch(), counts)
}
