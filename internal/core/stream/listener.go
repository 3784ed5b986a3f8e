package stream

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/scope"
	"github.com/parley/parley/internal/storage/cache"
)

// Listener reads one stream's events in order and once each. It has no goroutine while it waits.
type Listener struct {
	hub   *Hub
	name  cache.Topic
	topic *topic
	wake  func()
	// after is the last event that the listener is done with.
	after atomic.Int64
}

// Listen starts after a cursor. From then on wake, which must not block, is called whenever Next may have something new.
func (h *Hub) Listen(cursor domain.EventCursor, wake func()) *Listener {
	l := &Listener{hub: h, wake: wake}
	l.after.Store(cursor.Head)
	h.mu.Lock()
	defer h.mu.Unlock()
	l.join(cursor)
	now := l.topic.state()
	if now.head > cursor.Head || now.outdated {
		wake()
	}
	return l
}

// join needs the hub's lock.
func (l *Listener) join(cursor domain.EventCursor) {
	h := l.hub
	l.name = cache.Topic{Epoch: cursor.Epoch, Stream: cursor.Stream}
	l.topic = h.topics[l.name]
	if l.topic == nil {
		l.topic = newTopic(cursor.Head)
		h.topics[l.name] = l.topic
		h.subscriber.Set(l.name, true)
		// Otherwise the check follows Redis's answer.
		if !h.cache.Up() {
			h.checkLater(l.name)
		}
	}
	l.topic.learn(cursor.Head)
	l.topic.add(l)
}

// leave needs the hub's lock.
func (l *Listener) leave() {
	if l.topic.remove(l) == 0 {
		delete(l.hub.topics, l.name)
		l.hub.subscriber.Set(l.name, false)
	}
}

// Close must be called once, and not during a call of Next.
func (l *Listener) Close() {
	l.hub.mu.Lock()
	defer l.hub.mu.Unlock()
	l.leave()
}

// Epoch returns the epoch that the listener is in. Only Next changes it.
func (l *Listener) Epoch() int64 { return l.name.Epoch }

// Skip is for a listener that wants only to be woken. It lets the topic forget the events up to and including a number.
func (l *Listener) Skip(through int64) { l.after.Store(through) }

// Next returns the events that follow a number, or false if there are none yet.
// A span that starts beyond that number means that events are gone for good.
func (l *Listener) Next(ctx context.Context, after int64) (_ domain.Span, ok bool, _ error) {
	l.after.Store(after)
	for {
		now := l.topic.state()
		switch {
		case now.outdated:
			if err := l.moveOn(ctx, now.head); err != nil {
				return domain.Span{}, false, err
			}
		case after < now.last:
			if span, ok := now.since(after); ok {
				return span, true, nil
			}
			span, ok, err := l.read(ctx, after, min(after+maxSpan, now.last))
			if ok || err != nil {
				return span, ok, err
			}
		case now.last < now.head:
			if err := l.repair(ctx); err != nil {
				return domain.Span{}, false, err
			}
		default:
			return domain.Span{}, false, nil
		}
	}
}

// repair reads what pub/sub missed, once for all of the topic's listeners.
func (l *Listener) repair(ctx context.Context) error {
	t := l.topic
	t.repairing.Lock()
	defer t.repairing.Unlock()
	now := t.state()
	if now.last >= now.head {
		return nil
	}
	// The change log is never published, so reading it from SQL does not count as a repair.
	if l.name.Stream != domain.ChangeStream {
		l.hub.metrics.StreamRepairs.Inc()
	}
	span, ok, err := l.read(ctx, now.last, min(now.head, now.last+recentEvents))
	if ok {
		t.fillGap(span)
	}
	return err
}

// read takes events from SQL. If they show that the topic's epoch is over, it says so to the topic and returns none.
func (l *Listener) read(ctx context.Context, after, through int64) (_ domain.Span, ok bool, _ error) {
	span, err := l.hub.db.Span(ctx, l.name.Stream, after, through)
	if err != nil {
		return domain.Span{}, false, err
	}
	if slices.ContainsFunc(span.Events, func(event domain.Event) bool { return event.Epoch > l.name.Epoch }) {
		l.topic.outdate()
		return domain.Span{}, false, nil
	}
	return span, true, nil
}

// moveOn takes the listener into the new epoch, unless an event that its topic knew of has been lost.
func (l *Listener) moveOn(ctx context.Context, knownHead int64) error {
	head, err := l.hub.Head(ctx, l.name.Stream)
	if err != nil {
		return err
	}
	known := domain.EventCursor{Stream: l.name.Stream, Version: domain.Version{Epoch: l.name.Epoch, Head: knownHead}}
	if head.Epoch == known.Epoch {
		return domain.ErrCursorExpired // Otherwise it would join the outdated topic again.
	}
	if err := l.hub.CheckCursor(ctx, known, head); err != nil {
		return err
	}
	l.hub.mu.Lock()
	defer l.hub.mu.Unlock()
	l.leave()
	l.join(head)
	return nil
}

// Learn tells the hub of a head that a reader has just seen, so that listeners need not wait for the next check.
func (h *Hub) Learn(cursor domain.EventCursor) {
	if t := h.topic(cache.Topic{Epoch: cursor.Epoch, Stream: cursor.Stream}); t != nil {
		t.learn(cursor.Head)
	}
}

// Head returns where a stream stands now.
func (h *Hub) Head(ctx context.Context, stream domain.Stream) (domain.EventCursor, error) {
	versions, err := h.heads.Versions(ctx, []domain.Stream{stream})
	if err != nil {
		return domain.EventCursor{}, err
	}
	return domain.EventCursor{Stream: stream, Version: versions[0]}, nil
}

// Replay reads past events.
func (h *Hub) Replay(ctx context.Context, stream domain.Stream, after, through int64) (domain.Span, error) {
	h.metrics.StreamReplays.Inc()
	return h.db.Span(scope.Announced(ctx), stream, after, through)
}
