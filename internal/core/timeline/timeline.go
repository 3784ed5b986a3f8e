// Package timeline reads messages and pages of them from the cheapest copy that is current: a window in the
// node's memory, then Redis for a place that is read often, and SQL for all else.
package timeline

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/budget"
	"github.com/parley/parley/internal/lib/memo"
	"github.com/parley/parley/internal/lib/metrics"
	"github.com/parley/parley/internal/storage/cache"
	"github.com/parley/parley/internal/storage/store"
)

// Timelines gives the same answers whichever copy it reads.
type Timelines struct {
	db      *store.Store
	cache   *cache.Cache
	metrics *metrics.Metrics
	log     *slog.Logger
	timeout time.Duration
	// window is how many of a place's newest messages Redis holds.
	window    int
	memory    *memory
	demands   memo.Cache[domain.PlaceID, *demand]
	refreshes chan refresh
}

// New returns Timelines that fill Redis, and rooms' windows, only while they are run.
func New(db *store.Store, redis *cache.Cache, window int, timeout time.Duration, m *metrics.Metrics, log *slog.Logger) *Timelines {
	return &Timelines{
		db: db, cache: redis, metrics: m, log: log, timeout: timeout, window: window,
		memory: newMemory(db, window, timeout), demands: newDemands(), refreshes: make(chan refresh, maxWaitingRefreshes),
	}
}

// Request asks for a page that is at least as new as Place.
type Request struct {
	Place    *domain.Place
	Timeline domain.Timeline
	Window   domain.Window
	// Stream is the one that announces the timeline's changes: the place's, or for a chat the reader's.
	Stream domain.Stream
}

// read is a request on its way to an answer.
type read struct {
	Request
	excerpt *domain.Excerpt
	// demand is nil for a page that only SQL has, and for one that came from memory.
	demand *demand
}

// Pages answers any number of requests in the same few round trips.
func (t *Timelines) Pages(ctx context.Context, requests []Request) ([]domain.Page[*domain.Message], error) {
	reads := make([]*read, len(requests))
	for i, request := range requests {
		reads[i] = &read{Request: request}
	}
	for _, source := range [...]func(context.Context, []*read) error{t.fromMemory, t.fromRedis, t.fromSQL} {
		if err := source(ctx, reads); err != nil {
			return nil, err
		}
	}
	pages := make([]domain.Page[*domain.Message], len(reads))
	for i, r := range reads {
		if t.memory.isLargePost(r.Place) && r.demand != nil && r.demand.isWorthMemory() {
			t.memory.rememberPage(r)
		}
		pages[i] = domain.Paginate(r.Window, r.excerpt.Entries)
		pages[i].Total = r.excerpt.Total
		pages[i].Cursor = domain.EventCursor{Stream: r.Stream, Version: r.excerpt.Version}
	}
	return pages, nil
}

// Messages returns those of the messages that exist, at least as new as their places.
func (t *Timelines) Messages(ctx context.Context, places []*domain.Place, ids []domain.MessageID) (map[domain.MessageID]*domain.Message, error) {
	// Whoever looks into one post is likely to read its replies next, unlike the reader of a list of posts.
	windows, err := t.memory.current(ctx, places, len(places) == 1)
	if err != nil {
		return nil, err
	}
	found := make(map[domain.MessageID]*domain.Message, len(ids))
	var missing []domain.MessageID
	for _, id := range ids {
		var kept *domain.Message
		if w := windows[id.Place]; w != nil {
			kept = w.message(id.Number)
		}
		if kept != nil {
			found[id] = kept
		} else {
			missing = append(missing, id)
		}
	}
	stored, err := t.db.Messages(ctx, missing)
	maps.Copy(found, stored)
	for _, place := range places {
		if len(stored) > 0 && t.memory.isLargePost(place) {
			t.memory.remember(place, stored)
		}
	}
	return found, err
}

// hasCopies reports whether anything but SQL can have the page.
func (r Request) hasCopies() bool {
	return r.Place.Kind != domain.PlaceChat && r.Timeline.Kind != domain.MostLiked
}

func (t *Timelines) fromMemory(ctx context.Context, reads []*read) error {
	var places []*domain.Place
	for _, r := range reads {
		if r.hasCopies() && !slices.Contains(places, r.Place) {
			places = append(places, r.Place)
		}
	}
	windows, err := t.memory.current(ctx, places, true)
	answered := 0
	for _, r := range reads {
		if w := windows[r.Place.ID]; w != nil && r.hasCopies() {
			r.excerpt = w.excerpt(r.Timeline, r.Window.Slice())
		}
		if r.excerpt != nil {
			answered++
		}
	}
	t.count("memory", answered)
	if answered < len(reads) {
		t.noteDemand(reads)
	}
	return err
}

// noteDemand counts one read for each place that memory left a page of.
func (t *Timelines) noteDemand(reads []*read) {
	demands := map[domain.PlaceID]*demand{}
	for _, r := range reads {
		if r.excerpt != nil || !r.hasCopies() {
			continue
		}
		if demands[r.Place.ID] == nil {
			demands[r.Place.ID] = t.demandFor(r.Place.ID)
			count := demands[r.Place.ID].countRead()
			if r.Place.Kind == domain.PlaceRoom {
				t.noteMiss(r.Place, count)
			}
		}
		r.demand = demands[r.Place.ID]
	}
}

// fromRedis never waits for a copy to be brought up to date: SQL answers meanwhile.
func (t *Timelines) fromRedis(ctx context.Context, all []*read) error {
	var reads []*read
	var queries []cache.ExcerptQuery
	for _, r := range all {
		if r.demand != nil && t.cache.Up() && r.demand.isWorthAskingRedis(r.Request) {
			reads = append(reads, r)
			queries = append(queries, cache.ExcerptQuery{Timeline: r.Timeline, Slice: r.Window.Slice(), Version: r.Place.Version})
		}
	}
	if len(reads) == 0 {
		return nil
	}
	lookups, _ := t.cache.Excerpts(ctx, queries) // A failure leaves them all to SQL.
	answered, size := 0, 0
	for i, lookup := range lookups {
		r := reads[i]
		r.excerpt = lookup.Excerpt
		switch {
		case lookup.Excerpt != nil:
			answered++
			size += lookup.Excerpt.TextSize()
		case lookup.TooOld:
			r.demand.noteTooOld(r.Request)
		case lookup.Refresh:
			t.refreshLater(func(ctx context.Context) error { return t.refreshRedis(ctx, r.Place, lookup.CachedHead) })
		}
	}
	t.count("redis", answered)
	return budget.Of(ctx).Load(ctx, size)
}

func (t *Timelines) fromSQL(ctx context.Context, reads []*read) error {
	var open []*read
	var queries []store.ExcerptQuery
	for _, r := range reads {
		if r.excerpt == nil {
			open = append(open, r)
			queries = append(queries, store.ExcerptQuery{Timeline: r.Timeline, Slice: r.Window.Slice(), Stream: r.Stream})
		}
	}
	if len(open) == 0 {
		return nil
	}
	excerpts, err := t.db.Excerpts(ctx, queries)
	for i := range excerpts {
		open[i].excerpt = &excerpts[i]
	}
	t.count("sql", len(excerpts))
	return err
}

func (t *Timelines) count(source string, pages int) {
	if pages > 0 {
		t.metrics.TimelinePages.WithLabelValues(source).Add(float64(pages))
	}
}
