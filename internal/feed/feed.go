package feed

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/panics"
)

const (
	// maxLag is how many bytes of results a subscriber may fall behind.
	maxLag = 16 << 20
	// maxAge is how long a result is kept for subscribers who resume. The profiles in it age too.
	maxAge     = 3 * time.Second
	retryPause = 250 * time.Millisecond
	// wakeBatch is how many subscribers are woken before other work has a turn.
	wakeBatch = 32
)

// frame is one encoded result.
type frame struct {
	seq     int64
	payload []byte
	// personal is set if the payload is only what a guest sees of this event.
	personal *domain.Event
}

// segment holds the results for the events after from, through through. Segments never change, and
// link forward only, so the collector frees those that every subscriber has passed.
type segment struct {
	from, through int64
	frames        []frame
	// outdates is set if a subscriber who comes later must not be given this segment or an earlier one.
	outdates bool
	// err ends the feed.
	err error
	// offset is the size of the feed's results so far.
	offset int64
	next   atomic.Pointer[segment]
}

func (s *segment) size() (bytes int) {
	const frameOverhead = 64
	for _, f := range s.frames {
		bytes += frameOverhead + len(f.payload)
	}
	return bytes + frameOverhead
}

// feed executes one operation for each event of one source.
type feed struct {
	feeds     *Feeds
	id        uint64
	key       key
	source    Source
	operation Operation
	// A private feed has one subscriber, and executes as them. Any other executes as a guest.
	private bool
	viewer  domain.Viewer
	ctx     context.Context
	stop    context.CancelFunc
	// holders is guarded by the lock of Feeds.
	holders int

	mu          sync.Mutex
	subscribers map[*Subscription]struct{}
	tail        *segment
	// entrance is where newcomers start: all after it is still true. What they lack before it is replayed.
	entrance   *segment
	entranceAt time.Time
	grown      chan struct{}
}

func newFeed(feeds *Feeds, source Source, operation Operation, start *segment) *feed {
	f := &feed{
		feeds: feeds, source: source, operation: operation, subscribers: map[*Subscription]struct{}{},
		tail: start, entrance: start, entranceAt: time.Now(), grown: make(chan struct{}),
	}
	f.ctx, f.stop = context.WithCancel(context.Background())
	return f
}

// run outlasts an outage of the database: subscribers only wait.
func (f *feed) run() {
	err := retry(f.ctx, func() error { return f.source.produce(f.ctx, f) })
	if f.ctx.Err() != nil {
		return
	}
	f.feeds.mu.Lock()
	f.feeds.forget(f)
	f.feeds.mu.Unlock()
	f.publish(&segment{err: err})
}

func retry(ctx context.Context, attempt func() error) error {
	for {
		err := panics.Catch(attempt)
		if domain.CodeOf(err) != domain.CodeUnavailable {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(retryPause):
		}
	}
}

func (f *feed) publish(next *segment) {
	previous, subscribers := f.extend(next)
	began := time.Now()
	for i, s := range subscribers {
		// A whole crowd in the scheduler's queue would hold up each step of every other request, the room's writers' too.
		if i > 0 && i%wakeBatch == 0 && time.Since(began) < maxRoundTime {
			runtime.Gosched()
		}
		s.dropIfBehind(previous.offset - maxLag)
		s.wake()
	}
}

func (f *feed) extend(next *segment) (previous *segment, subscribers []*Subscription) {
	f.mu.Lock()
	defer f.mu.Unlock()
	previous = f.tail
	next.offset = previous.offset + int64(next.size())
	previous.next.Store(next)
	if next.err == nil {
		f.tail = next
		f.moveEntrance(previous, next.outdates)
	}
	close(f.grown)
	f.grown = make(chan struct{})
	return previous, slices.AppendSeq(make([]*Subscription, 0, len(f.subscribers)), maps.Keys(f.subscribers))
}

func (f *feed) moveEntrance(beforeTail *segment, outdated bool) {
	if _, isLog := f.source.(*Log); !isLog {
		f.entrance = beforeTail
	} else if outdated || time.Since(f.entranceAt) > maxAge || f.tail.offset-f.entrance.offset > maxLag/2 {
		f.entrance, f.entranceAt = f.tail, time.Now()
	}
}

// last returns the newest segment.
func (f *feed) last() *segment {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.tail
}

// await returns once the feed has got to head, or has ended.
func (f *feed) await(ctx context.Context, head int64) error {
	for {
		f.mu.Lock()
		tail, grown := f.tail, f.grown
		f.mu.Unlock()
		if next := tail.next.Load(); next != nil && next.err != nil {
			return next.err
		}
		if tail.through >= head {
			return nil
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return domain.Unavailable(ctx.Err())
		}
	}
}

// attach takes the subscriber's own Log, or nil for a gauge.
func (f *feed) attach(s *Subscription, log *Log) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if log != nil {
		f.moveEntrance(nil, false)
		s.at, s.after, s.room = f.entrance, log.After, log.Room
	} else {
		s.at, s.after = f.entrance, f.entrance.through
	}
	f.subscribers[s] = struct{}{}
}

func (f *feed) detach(s *Subscription) {
	f.mu.Lock()
	delete(f.subscribers, s)
	f.mu.Unlock()
	f.feeds.release(f)
}
