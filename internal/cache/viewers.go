package cache

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// viewersTTLSeconds outlasts a few missed reports.
const viewersTTLSeconds = 5

var (
	viewersReport = loadScript("viewers_report")
	viewersRead   = loadScript("viewers_read")
)

// ReportViewers publishes this node's viewers of each room.
func (c *Cache) ReportViewers(ctx context.Context, epoch int64, counts map[domain.PlaceID]int) {
	if !c.Up() {
		return
	}
	invocations := make([]invocation, 0, len(counts))
	for room, count := range counts {
		invocations = append(invocations, invocation{keys: []string{key(epoch, "viewers", int64(room))}, args: []any{c.node, count, viewersTTLSeconds}})
	}
	_, _ = c.run(ctx, viewersReport, invocations...) // The next report replaces this one.
}

// ViewersElsewhere returns each room's viewers on other nodes: none, while Redis is down.
func (c *Cache) ViewersElsewhere(ctx context.Context, epoch int64, rooms []domain.PlaceID) map[domain.PlaceID]int {
	counts := make(map[domain.PlaceID]int, len(rooms))
	if !c.Up() {
		return counts
	}
	invocations := make([]invocation, len(rooms))
	for i, room := range rooms {
		invocations[i] = invocation{keys: []string{key(epoch, "viewers", int64(room))}, args: []any{c.node}}
	}
	if answers, err := c.run(ctx, viewersRead, invocations...); err == nil {
		for i, answer := range answers {
			counts[rooms[i]] = int(integer(answer.Val()))
		}
	}
	return counts
}
