package timeline

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/budget"
	"github.com/parley/parley/internal/cache"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// maxCatchUp is the most events that are worth applying in place of a fill.
const maxCatchUp = 1000

// staleCache is a place whose cache is at an old head, or at a negative one when cold.
type staleCache struct {
	place *domain.Place
	head  int64
}

// Apply passes a commit on to Redis: place as it left it, and the messages it changed since the head from.
// A failure costs only speed, as the next reader finds the cache behind.
func (t *Timelines) Apply(ctx context.Context, place *domain.Place, from int64, messages []*domain.Message) {
	if place.Kind == domain.PlaceChat || place.Head == from {
		return
	}
	behind, _ := t.cache.Apply(ctx, t.window, cache.Change{Place: place, From: from, Messages: messages})
	// Deleted text must not wait in Redis for a reader who may never come.
	if behind && slices.ContainsFunc(messages, func(m *domain.Message) bool { return m.IsDeleted }) {
		_ = t.refresh(ctx, []staleCache{{place: place, head: -1}})
	}
}

// refresh reads from one snapshot, so that what it caches is exactly the state at a head.
func (t *Timelines) refresh(ctx context.Context, caches []staleCache) error {
	select {
	case t.refreshing <- struct{}{}:
		defer func() { <-t.refreshing }()
	case <-ctx.Done():
		return domain.Unavailable(ctx.Err())
	}
	ctx, spending := budget.NewPool().Open(ctx, ctx)
	defer spending.Close()
	var changes []cache.Change
	err := t.db.Snapshot(ctx, func(db store.Reader) error {
		db = db.Charging()
		var cold []*domain.Place
		for _, stale := range caches {
			change, err := t.catchUp(ctx, db, stale)
			if err != nil {
				return err
			}
			if change == nil {
				cold = append(cold, stale.place)
			} else {
				changes = append(changes, *change)
			}
		}
		fills, err := t.fill(ctx, db, cold)
		changes = append(changes, fills...)
		return err
	})
	if err == nil {
		_, _ = t.cache.Apply(ctx, t.window, changes...) // The caller reads from SQL if this fails.
	}
	if domain.CodeOf(err) == domain.CodeTooComplex {
		return nil // Such large messages are left to SQL.
	}
	return err
}

// catchUp returns what the cache has missed, or nil if it has to be filled.
func (t *Timelines) catchUp(ctx context.Context, db store.Reader, stale staleCache) (*cache.Change, error) {
	if stale.head < 0 || stale.place.Head-stale.head > maxCatchUp {
		return nil, nil //nolint:nilnil // Documented above.
	}
	places, err := db.Places(ctx, []domain.PlaceID{stale.place.ID})
	place := places[stale.place.ID]
	if err != nil || place == nil || place.Epoch != stale.place.Epoch {
		return nil, err
	}
	span, err := db.Span(ctx, place.ID.Stream(), stale.head, place.Head)
	if err != nil || span.From != stale.head {
		return nil, err
	}
	messages, err := touchedBy(ctx, db, span.Events)
	t.metrics.TimelineRefreshes.WithLabelValues("catch_up").Inc()
	return &cache.Change{Place: place, From: stale.head, Messages: messages}, err
}

// touchedBy returns the events' messages, and the roots whose conversations they changed.
func touchedBy(ctx context.Context, db store.Reader, events []domain.Event) ([]*domain.Message, error) {
	var ids, rootIDs []domain.MessageID
	for _, event := range events {
		ids = append(ids, event.MessageIDs()...)
	}
	messages, err := db.Messages(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, message := range messages {
		if message.Root != 0 && messages[message.RootID()] == nil {
			rootIDs = append(rootIDs, message.RootID())
		}
	}
	roots, err := db.Messages(ctx, rootIDs)
	maps.Copy(messages, roots)
	return slices.Collect(maps.Values(messages)), err
}

func (t *Timelines) fill(ctx context.Context, db store.Reader, places []*domain.Place) ([]cache.Change, error) {
	var queries []store.ExcerptQuery
	for _, place := range places {
		for _, kind := range []domain.TimelineKind{domain.AllMessages, domain.Conversations} {
			queries = append(queries, store.ExcerptQuery{
				Timeline: domain.Timeline{Kind: kind, Place: place.ID},
				Slice:    domain.Slice{Cut: domain.End, Below: t.window},
				Stream:   place.ID.Stream(),
			})
		}
	}
	excerpts, err := db.Excerpts(ctx, queries)
	if err != nil {
		return nil, err
	}
	fills := make([]cache.Change, len(places))
	for i, place := range places {
		fills[i] = fillOf(place.ID, excerpts[2*i], excerpts[2*i+1])
		t.metrics.TimelineRefreshes.WithLabelValues("fill").Inc()
	}
	return fills, nil
}

// fillOf sets the floor where the first of the two lists was cut short.
func fillOf(id domain.PlaceID, messages, conversations domain.Excerpt) cache.Change {
	floor := domain.Start
	byNumber := make(map[int64]*domain.Message, len(messages.Entries))
	for _, excerpt := range []domain.Excerpt{messages, conversations} {
		oldest := domain.End
		for _, entry := range excerpt.Entries {
			byNumber[entry.Item.Number] = entry.Item
			if entry.Position.Compare(oldest) < 0 {
				oldest = entry.Position
			}
		}
		if len(excerpt.Entries) < excerpt.Total && oldest.Compare(floor) > 0 {
			floor = oldest
		}
	}
	place := &domain.Place{ID: id, Version: messages.Version, MessageCount: messages.Total, ConversationCount: conversations.Total}
	return cache.Change{Place: place, Floor: &floor, Messages: slices.Collect(maps.Values(byNumber))}
}
