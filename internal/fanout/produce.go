package fanout

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/scope"
)

const (
	// A busy feed with a crowd rests between rounds of writes, for restFactor times as long as the last round
	// took. Each write then carries more events, and the node has time for its other work.
	restFactor   = 2
	maxRoundTime = 100 * time.Millisecond
	crowdSize    = 500
	// It is busy if events come several at a time, and does not rest while it is far behind.
	busySpan, backlogSpan = 4, 200
	// maxKeptSize is the largest segment that stays in memory once its subscribers have read it.
	maxKeptSize = 256 << 10
)

// produce publishes all that the source has now.
func (f *feed) produce() error {
	if f.log == nil {
		return f.readGauge()
	}
	if f.listener == nil {
		f.listener = f.feeds.hub.Listen(f.log.Grant.Head(), f.wake)
	}
	for {
		span, ok, err := f.listener.Next(f.ctx, f.last().through)
		if err != nil || !ok {
			return err
		}
		if err := f.publishSpan(span); err != nil {
			return err
		}
	}
}

// publishSpan publishes a span's first events, which are all of them unless they are large.
func (f *feed) publishSpan(span domain.Span) error {
	next, err := f.render(span, f.viewer, !f.private)
	if err != nil {
		return err
	}
	viewers, err := f.fillForAudience(next)
	if err != nil {
		return err
	}
	events := span.Events[:next.through-span.From]
	next.endsReplay = next.endsReplay || span.From > f.last().through || slices.ContainsFunc(events, domain.Event.Rewrites)
	took := f.publish(next)
	if next.size() > maxKeptSize {
		f.publish(&segment{from: next.through, through: next.through, endsReplay: true})
	}
	if viewers >= crowdSize && busySpan <= len(events) && len(events) < backlogSpan {
		time.Sleep(min(restFactor*took, maxRoundTime-took))
	}
	return nil
}

// fillForAudience reads a segment's facts for all subscribers at once, and counts those.
func (f *feed) fillForAudience(next *segment) (subscribers int, err error) {
	if len(next.blanks) == 0 {
		f.mu.Lock()
		defer f.mu.Unlock()
		return len(f.subscribers), nil
	}
	ctx, cancel := context.WithTimeout(f.ctx, f.feeds.timeout)
	defer cancel()
	viewers, through := f.audience()
	next.factsThrough = through
	next.facts, err = f.feeds.filler.ForCrowd(ctx, next.blanks, viewers)
	return len(viewers), err
}

func (f *feed) readGauge() error {
	ctx, cancel := context.WithTimeout(f.ctx, f.feeds.timeout)
	defer cancel()
	ctx, spending := f.feeds.budgets.Open(ctx, ctx)
	defer spending.Close()
	ctx, in := scope.Begin(ctx, f.viewer)
	reading, err := f.gauge.Read(ctx)
	if err != nil {
		return err
	}
	if reading.Value == nil {
		f.awaitChange(reading)
		return nil
	}
	template, err := f.operation.Show(ctx, in, reading.Value)
	if err != nil {
		return err
	}
	if reading.IsLast {
		next := &segment{through: f.last().through + 1}
		next.add(frame{seq: next.through, template: template})
		f.publish(next)
		return ErrComplete
	}
	if last := f.last(); len(last.frames) == 0 || reading.Revision != f.revision ||
		!bytes.Equal(last.frames[0].template.Complete().Bytes, template.Complete().Bytes) {
		f.publish(&segment{through: last.through + 1, frames: []frame{{seq: last.through + 1, template: template}}})
	}
	f.revision = reading.Revision
	f.awaitChange(reading)
	return nil
}

func (f *feed) awaitChange(reading Reading) {
	switch cursor := reading.ChangesAfter; {
	case reading.Lasts > 0:
		time.AfterFunc(reading.Lasts, f.wake)
	case f.listener != nil && f.listenedEpoch == cursor.Epoch:
		f.listener.Skip(cursor.Head)
	default:
		// A gauge needs no cursor, so a new epoch only means listening anew.
		if f.listener != nil {
			f.listener.Close()
		}
		f.listener, f.listenedEpoch = f.feeds.hub.Listen(cursor, f.wake), cursor.Epoch
	}
}
