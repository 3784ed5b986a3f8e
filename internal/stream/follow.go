package stream

import (
	"context"
	"iter"

	"github.com/parley/parley/internal/cache"
	"github.com/parley/parley/internal/domain"
)

// Follow yields every event after a cursor, in order and once each, until ctx ends or it yields an error.
// A span that starts beyond the end of the last means that events are gone for good.
func (h *Hub) Follow(ctx context.Context, cursor domain.EventCursor) iter.Seq2[domain.Span, error] {
	return func(yield func(domain.Span, error) bool) {
		name := cache.Topic{Epoch: cursor.Epoch, Stream: cursor.Stream}
		t := h.join(name, cursor.Head)
		defer h.leave(name, t)
		for after := cursor.Head; ; {
			span, err := h.next(ctx, t, cursor.Stream, after)
			if ctx.Err() != nil || !yield(span, err) || err != nil {
				return
			}
			after = span.Through
		}
	}
}

func (h *Hub) join(name cache.Topic, head int64) *topic {
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.topics[name]
	if t == nil {
		t = newTopic(head)
		h.topics[name] = t
		h.subscriber.Set(name, true)
		h.checkLater(name, t)
	}
	t.listeners++
	t.learn(head)
	return t
}

func (h *Hub) leave(name cache.Topic, t *topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t.listeners--; t.listeners == 0 {
		delete(h.topics, name)
		h.subscriber.Set(name, false)
	}
}

// Hurry tells the hub of a head that a reader has just seen, so that listeners need not wait for the next check.
func (h *Hub) Hurry(cursor domain.EventCursor) {
	h.mu.RLock()
	t := h.topics[cache.Topic{Epoch: cursor.Epoch, Stream: cursor.Stream}]
	h.mu.RUnlock()
	if t != nil {
		t.learn(cursor.Head)
	}
}

func (h *Hub) next(ctx context.Context, t *topic, stream domain.Stream, after int64) (domain.Span, error) {
	for {
		switch now := t.outlook(); {
		case now.expired:
			return domain.Span{}, domain.ErrCursorExpired
		case after < now.last:
			if span, ok := now.since(after); ok {
				return span, nil
			}
			return h.db.Span(ctx, stream, after, min(after+maxSpan, now.last))
		case now.last < now.head:
			if err := h.repair(ctx, t, stream); err != nil {
				return domain.Span{}, err
			}
		default:
			select {
			case <-now.changed:
			case <-ctx.Done():
				return domain.Span{}, ctx.Err()
			}
		}
	}
}

func (h *Hub) repair(ctx context.Context, t *topic, stream domain.Stream) error {
	t.repairing.Lock()
	defer t.repairing.Unlock()
	now := t.outlook()
	if now.last >= now.head {
		return nil
	}
	h.metrics.StreamRepairs.Inc()
	span, err := h.db.Span(ctx, stream, now.last, min(now.head, now.last+recentEvents))
	if err == nil {
		t.mend(span)
	}
	return err
}
