// Package timeline reads pages of messages: from Redis when it is current, and else from SQL.
package timeline

import (
	"context"

	"github.com/parley/parley/internal/budget"
	"github.com/parley/parley/internal/cache"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/metrics"
	"github.com/parley/parley/internal/store"
)

// Timelines gives the same answers with Redis as without it.
type Timelines struct {
	db      *store.Store
	cache   *cache.Cache
	metrics *metrics.Metrics
	// window is how many of a place's newest messages Redis holds.
	window   int
	horizons horizons
	// refreshing lets one refresh at a time hold its messages in memory.
	refreshing chan struct{}
}

// New caches the newest window messages of each post and room that is being read.
func New(db *store.Store, redis *cache.Cache, window int, m *metrics.Metrics) *Timelines {
	return &Timelines{db: db, cache: redis, window: window, horizons: newHorizons(), metrics: m, refreshing: make(chan struct{}, 1)}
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
}

// Pages answers any number of requests in the same few round trips.
func (t *Timelines) Pages(ctx context.Context, requests []Request) ([]domain.Page[*domain.Message], error) {
	reads := make([]*read, len(requests))
	var cacheable []*read
	for i, request := range requests {
		reads[i] = &read{Request: request}
		if t.mayBeCached(request) {
			cacheable = append(cacheable, reads[i])
		}
	}
	if stale, refreshes := t.fromRedis(ctx, cacheable); len(refreshes) > 0 {
		if err := t.refresh(ctx, refreshes); err != nil {
			return nil, err
		}
		t.fromRedis(ctx, stale)
	}
	if err := budget.Of(ctx).Load(ctx, sizeOf(reads)); err != nil {
		return nil, err
	}
	if err := t.fromSQL(ctx, reads); err != nil {
		return nil, err
	}
	pages := make([]domain.Page[*domain.Message], len(reads))
	for i, r := range reads {
		pages[i] = domain.Paginate(r.Window, r.excerpt.Entries)
		pages[i].Total, pages[i].Cursor = r.excerpt.Total, domain.EventCursor{Stream: r.Stream, Version: r.excerpt.Version}
	}
	return pages, nil
}

func sizeOf(reads []*read) (bytes int) {
	for _, r := range reads {
		if r.excerpt != nil {
			for _, entry := range r.excerpt.Entries {
				bytes += entry.Item.TextSize()
			}
		}
	}
	return bytes
}

func (t *Timelines) mayBeCached(r Request) bool {
	return t.cache.Up() && r.Place.Kind != domain.PlaceChat && r.Timeline.Kind != domain.MostLiked && !t.horizons.hide(r)
}

// fromRedis answers what it can. It returns the reads that met a stale cache, and the refreshes that fell to this reader.
func (t *Timelines) fromRedis(ctx context.Context, reads []*read) (stale []*read, refreshes []staleCache) {
	queries := make([]cache.ExcerptQuery, len(reads))
	for i, r := range reads {
		queries[i] = cache.ExcerptQuery{Timeline: r.Timeline, Slice: r.Window.Slice(), Version: r.Place.Version}
	}
	lookups, _ := t.cache.Excerpts(ctx, queries) // A failure leaves them all to SQL.
	for i, lookup := range lookups {
		if reads[i].excerpt = lookup.Excerpt; lookup.Excerpt != nil {
			t.metrics.TimelinePages.WithLabelValues("redis").Inc()
		}
		if lookup.TooOld {
			t.horizons.advance(reads[i].Request)
		}
		if lookup.Stale {
			stale = append(stale, reads[i])
		}
		if lookup.Refresh {
			refreshes = append(refreshes, staleCache{place: reads[i].Place, head: lookup.CachedHead})
		}
	}
	return stale, refreshes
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
	excerpts, err := t.db.Excerpts(ctx, queries)
	for i := range excerpts {
		open[i].excerpt = &excerpts[i]
		t.metrics.TimelinePages.WithLabelValues("sql").Inc()
	}
	return err
}
