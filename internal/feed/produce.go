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
)

func (l *Log) produce(ctx context.Context, f *feed) error {
	cursor := l.Head
	cursor.Head = f.last().through
	for span, err := range l.Follow(ctx, cursor) {
		if err != nil {
			return err
		}
		next, err := l.render(f, f.viewer, span)
		if err != nil {
			return err
		}
		next.outdates = next.outdates || span.From > f.last().through || slices.ContainsFunc(span.Events, domain.Event.Rewrites)
		began := time.Now()
		f.publish(next)
		if events := len(span.Events); busySpan <= events && events < backlogSpan {
			time.Sleep(f.roundTime() - time.Since(began))
		}
	}
	return ctx.Err()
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

// render executes a span's events together, so that they share their loads.
func (l *Log) render(f *feed, viewer domain.Viewer, span domain.Span) (*segment, error) {
	ctx, cancel := context.WithTimeout(f.ctx, f.feeds.timeout)
	defer cancel()
	ctx, scope := share.Begin(ctx, viewer)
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
		result(done, payload)
		done++
	}
	if done < len(values) {
		return domain.Unavailable(ctx.Err())
	}
	return nil
}
