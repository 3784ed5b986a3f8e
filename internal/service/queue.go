package service

import (
	"context"
	"errors"
	"sync"

	"go.opentelemetry.io/otel/trace"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/panics"
)

const (
	maxQueuedChanges = 4096
	maxSharedCommit  = 256
)

var errQueueFull = domain.Unavailable(errors.New("too many writes are waiting for one place"))

// change is one write to a place.
type change struct {
	place domain.PlaceID
	// missing is the error for a place that does not exist, unless create makes it.
	missing error
	create  *domain.Place
	// by is a guest for the server's own work.
	by      domain.Viewer
	receipt domain.Receipt
	// reads are the numbers of the messages that apply needs.
	reads []int64
	// shareable marks a change that only adds a message, and so can share a commit with others.
	shareable bool
	// apply checks every rule before it changes the unit, so that a refusal spoils nothing for its
	// neighbours. It may be run again after a conflict.
	apply func(context.Context, *unit) (outcome, error)
}

// outcome is what a change made or found.
type outcome struct {
	id domain.MessageID
	// message is nil for a change to a place, and when an earlier attempt's receipt was found.
	message      *domain.Message
	closedReview bool
}

func outcomeOf(message *domain.Message) outcome {
	return outcome{id: message.MessageID, message: message}
}

// ticket is a change in its queue.
type ticket struct {
	change
	ctx  context.Context
	done chan struct{}
	outcome
	err error
}

// queues has an entry for each place that is being written to. While one commit is on its way, the
// writes that arrive wait here and not at the row's lock, and leave together.
type queues struct {
	mu      sync.Mutex
	waiting map[domain.PlaceID][]*ticket
}

// write returns once the change is committed and announced.
func (s *Service) write(ctx context.Context, c change) (outcome, error) {
	t := &ticket{change: c, ctx: ctx, done: make(chan struct{})}
	first, err := s.queues.push(t)
	if err != nil {
		return outcome{}, err
	}
	if first {
		go s.drain(c.place)
	}
	select {
	case <-t.done:
		return t.outcome, t.err
	case <-ctx.Done():
		return outcome{}, domain.Unavailable(ctx.Err())
	}
}

func (s *Service) drain(place domain.PlaceID) {
	for batch := s.queues.pop(place); len(batch) > 0; batch = s.queues.pop(place) {
		// Of the first writer's context only the trace is kept: their deadline and budget are not the others'.
		ctx, cancel := context.WithTimeout(trace.ContextWithSpan(context.Background(), trace.SpanFromContext(batch[0].ctx)), s.config.Timeout)
		err := panics.Catch(func() error { return s.commit(ctx, batch) })
		cancel()
		for _, t := range batch {
			if err != nil {
				t.err = err
			}
			close(t.done)
		}
	}
}

func (q *queues) push(t *ticket) (first bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	waiting, draining := q.waiting[t.place]
	if len(waiting) >= maxQueuedChanges {
		return false, errQueueFull
	}
	if q.waiting == nil {
		q.waiting = map[domain.PlaceID][]*ticket{}
	}
	q.waiting[t.place] = append(waiting, t)
	return !draining, nil
}

// pop returns the tickets of the next commit, less those whose writers have left. With none, it closes the queue.
func (q *queues) pop(place domain.PlaceID) (batch []*ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	waiting := q.waiting[place]
	for ; len(waiting) > 0 && len(batch) < maxSharedCommit; waiting = waiting[1:] {
		next := waiting[0]
		if len(batch) > 0 && (!batch[0].shareable || !next.shareable) {
			break
		}
		if next.ctx.Err() == nil {
			batch = append(batch, next)
		}
	}
	q.waiting[place] = waiting
	if len(batch) == 0 {
		delete(q.waiting, place)
	}
	return batch
}
