package feed

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
)

const (
	crowdSize    = 500
	writeCost    = 32 * time.Microsecond
	maxRoundTime = 100 * time.Millisecond
	// A feed waits between rounds only if events come several at a time, and it is not far behind.
	busySpan, backlogSpan = 4, 200
	// maxResultSize is lower than an answer's bound, as one write is paid for by every distinct subscription.
	maxResultSize = 2 << 20
	maxKeptSize   = 256 << 10
)

func (l *Log) produce(ctx context.Context, f *feed) error {
	cursor := l.Head
	cursor.Head = f.last().through
	for span, err := range l.Follow(ctx, cursor) {
		if err != nil {
			return err
		}
		began, err := l.publish(f, span)
		if err != nil {
			return err
		}
		if events := len(span.Events); busySpan <= events && events < backlogSpan {
			time.Sleep(f.roundTime() - time.Since(began))
		}
	}
	return ctx.Err()
}

// publish returns when it began to wake the subscribers for the span's last events.
func (l *Log) publish(f *feed, span domain.Span) (began time.Time, _ error) {
	for {
		next, err := l.render(f, f.viewer, span)
		if err != nil {
			return began, err
		}
		done := int(next.through - span.From)
		next.outdates = next.outdates || span.From > f.last().through || slices.ContainsFunc(span.Events[:done], domain.Event.Rewrites)
		began = time.Now()
		f.publish(next)
		if next.size() > maxKeptSize {
			// The feed holds on to its last segment, and to those that newcomers may be given.
			f.publish(&segment{from: next.through, through: next.through, outdates: true})
		}
		if span.From, span.Events = next.through, span.Events[done:]; len(span.Events) == 0 {
			return began, nil
		}
	}
}

// render executes as many of a span's first events as fit in one budget.
func (l *Log) render(f *feed, viewer domain.Viewer, span domain.Span) (*segment, error) {
	for {
		rendered, err := l.renderAll(f, viewer, span)
		if domain.CodeOf(err) != domain.CodeTooComplex || len(span.Events) < 2 {
			return rendered, err
		}
		span.Events = span.Events[:len(span.Events)/2]
		span.Through = span.Events[len(span.Events)-1].Seq
	}
}

// roundTime is a little more than the cores need to write once to every subscriber. Waiting that long
// merges a busy room's events into fewer writes, and leaves time for the node's other work.
func (f *feed) roundTime() time.Duration {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.subscribers) < crowdSize {
		return 0
	}
	return min(time.Duration(len(f.subscribers))*writeCost/time.Duration(runtime.GOMAXPROCS(0)), maxRoundTime)
}

// renderAll executes a span's events together, so that they share their loads.
func (l *Log) renderAll(f *feed, viewer domain.Viewer, span domain.Span) (*segment, error) {
	ctx, cancel := context.WithTimeout(f.ctx, f.feeds.timeout)
	defer cancel()
	ctx, scope := share.Begin(ctx, viewer)
	ctx, spending := f.feeds.budgets.Open(ctx, ctx)
	defer spending.Close()
	shown, err := l.Show(ctx, span.Events)
	if err != nil {
		return nil, err
	}
	var values []any
	var events []*domain.Event
	for i, value := range shown {
		if value != nil {
			values, events = append(values, value), append(events, &span.Events[i])
		}
	}
	rendered := &segment{from: span.From, through: span.Through}
	err = f.execute(ctx, values, func(i int, payload []byte) {
		result := frame{seq: events[i].Seq, payload: payload}
		if scope.Personal() && !viewer.SignedIn() {
			result.personal = events[i]
		}
		rendered.frames = append(rendered.frames, result)
	})
	rendered.outdates = scope.Volatile()
	return rendered, err
}

func (g Gauge[T]) produce(ctx context.Context, f *feed) error {
	ctx, _ = share.Begin(ctx, f.viewer)
	for value, err := range g(ctx) {
		if err != nil {
			return err
		}
		err = f.execute(ctx, []any{value}, func(_ int, payload []byte) {
			if last := f.last(); len(last.frames) == 0 || !bytes.Equal(last.frames[0].payload, payload) {
				f.publish(&segment{through: last.through + 1, frames: []frame{{seq: last.through + 1, payload: payload}}})
			}
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// execute has a result for every value, or else fails.
func (f *feed) execute(ctx context.Context, values []any, result func(i int, payload []byte)) error {
	if len(values) == 0 {
		return nil
	}
	done := 0
	for payload, err := range f.operation.Results(context.WithValue(ctx, valuesKey{}, values)) {
		if err != nil {
			return err
		}
		if len(payload) > maxResultSize {
			return domain.Errorf(domain.CodeTooComplex, "an event's result is larger than %d MiB: ask for less", maxResultSize>>20)
		}
		result(done, payload)
		done++
	}
	if done < len(values) {
		return domain.Unavailable(ctx.Err())
	}
	return nil
}
