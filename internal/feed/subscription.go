package feed

import (
	"errors"
	"sync"

	"github.com/parley/parley/internal/domain"
)

// BatchSize is how full Take makes a buffer, unless it runs out of results first.
const BatchSize = 64 << 10

var (
	// ErrTooSlow ends the connection of a subscriber who has fallen too far behind, so that they resume on a new one.
	ErrTooSlow = errors.New("too far behind")
	errClosed  = errors.New("the subscription is closed")
)

// Subscription is one subscriber's position in a feed. It has no goroutine and no queue of its own.
type Subscription struct {
	feed   *feed
	viewer domain.Viewer
	room   domain.PlaceID
	wake   func()

	mu sync.Mutex
	// at is the last segment of the feed that has been entered.
	at *segment
	// after is the last event dealt with. The frames in hand take it to through.
	after, through int64
	frames         []frame
	fetching       bool
	err            error
}

// Room returns the room that the subscriber is a viewer of, if any.
func (s *Subscription) Room() domain.PlaceID { return s.room }

// Cursor returns where the subscriber would resume, given all that they have taken. A Gauge has no cursor.
func (s *Subscription) Cursor() (_ domain.EventCursor, ok bool) {
	log, isLog := s.feed.source.(*Log)
	if !isLog {
		return domain.EventCursor{}, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	cursor := log.Head
	cursor.Head = s.after
	return cursor, true
}

// Close must be called once.
func (s *Subscription) Close() {
	s.feed.detach(s)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fail(errClosed)
}

// Take appends the results that are ready, each through wrap with its event's number, and counts them.
// It never waits. An error comes after the results, and ends the subscription.
func (s *Subscription) Take(buffer []byte, wrap func(buffer, payload []byte, seq int64) []byte) (_ []byte, taken int, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(buffer) < BatchSize && s.err == nil && !s.fetching {
		if len(s.frames) == 0 {
			if !s.advance() {
				break
			}
			continue
		}
		if next := &s.frames[0]; next.seq > s.after {
			if next.personal != nil && s.viewer.SignedIn() {
				s.renderOwn()
				break
			}
			buffer, s.after = wrap(buffer, next.payload, next.seq), next.seq
			taken++
		}
		s.frames = s.frames[1:]
	}
	return buffer, taken, s.err
}

// advance reports whether it found more frames without having to wait.
func (s *Subscription) advance() bool {
	s.after, s.frames = max(s.after, s.through), nil
	if after, entrance := s.after, s.at.through; after < entrance {
		s.fetch(func(log *Log) (*segment, error) { return log.replay(s.feed, s.viewer, after, entrance) })
		return false
	}
	next := s.at.next.Load()
	if next == nil {
		return false
	}
	s.at = next
	s.enter(next)
	return true
}

func (s *Subscription) enter(next *segment) {
	switch {
	case next.err != nil:
		s.fail(next.err)
	case next.from > s.after:
		s.fail(domain.ErrCursorExpired)
	default:
		s.frames, s.through = next.frames, next.through
	}
}

// renderOwn executes the rest of the frames in hand for this viewer alone. All after a personal one are personal.
func (s *Subscription) renderOwn() {
	span := domain.Span{From: s.after, Through: s.through}
	for _, f := range s.frames {
		span.Events = append(span.Events, *f.personal)
	}
	s.fetch(func(log *Log) (*segment, error) { return log.render(s.feed, s.viewer, span) })
}

// fetch does slow work apart, so that the connection's other subscriptions and its pings go on.
func (s *Subscription) fetch(work func(*Log) (*segment, error)) {
	s.fetching = true
	go func() {
		defer s.wake()
		var fetched *segment
		err := retry(s.feed.ctx, func() (err error) {
			if err = s.failure(); err == nil {
				fetched, err = work(s.feed.source.(*Log))
			}
			return err
		})
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.fetching = false; err != nil {
			s.fail(err)
		} else if s.err == nil {
			s.enter(fetched)
		}
	}()
}

func (s *Subscription) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *Subscription) dropIfBehind(offset int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil && s.at.offset < offset {
		s.fail(ErrTooSlow)
	}
}

// fail lets go of the feed's segments.
func (s *Subscription) fail(err error) {
	if s.err == nil {
		s.err, s.at, s.frames = err, nil, nil
	}
}
