package transport

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/stream"
)

const (
	// maxAnswerAge bounds the lag of what no stream announces in a shared answer: profiles and viewer counts.
	maxAnswerAge    = time.Second
	maxSharedMemory = 32 << 20
)

// sharing lets the callers of one query share an execution. A caller takes an answer whose execution
// began after they arrived, or one that SQL shows, after they arrived, to be still current.
type sharing struct {
	heads        *stream.Heads
	slots        *otter.Cache[question, *slot]
	hits, misses prometheus.Counter
}

// question is a request as it came, so that a repeat is recognised without being parsed.
type question struct {
	text  string
	isGet bool
	// Guests are all alike, so they share even what depends on the viewer.
	byGuest bool
}

// slot has at most one execution of a question in flight.
type slot struct {
	operation *operation
	// personal is set once an execution has asked who the viewer is. From then on each caller runs alone.
	personal atomic.Bool
	size     atomic.Uint32

	mu     sync.Mutex
	latest *flight
}

// flight is one execution. All but began is set before done is closed.
type flight struct {
	began time.Time
	done  chan struct{}
	// joined is set once a second caller waits for it.
	joined atomic.Bool
	// answer is nil if it is for its own caller alone.
	answer *answer
	// volatile is set if the answer can change while its streams stand still.
	volatile bool
	streams  []domain.Stream
	versions []domain.Version
}

func newSharing(config Config) *sharing {
	return &sharing{
		heads: config.Service.Heads(),
		hits:  config.Metrics.SharedResponses.WithLabelValues("hit"), misses: config.Metrics.SharedResponses.WithLabelValues("miss"),
		slots: otter.Must(&otter.Options[question, *slot]{
			MaximumWeight: maxSharedMemory, Weigher: func(_ question, s *slot) uint32 { return s.size.Load() },
			ExpiryCalculator: otter.ExpiryWriting[question, *slot](2 * maxAnswerAge),
		}),
	}
}

// known returns nil unless the question is a query that was asked lately.
func (s *sharing) known(q question) *slot {
	found, _ := s.slots.GetIfPresent(q)
	return found
}

func (s *sharing) open(q question, query *operation) *slot {
	opened := &slot{operation: query}
	opened.weigh(q, 0)
	found, _ := s.slots.SetIfAbsent(q, opened)
	return found
}

// weigh counts the answer twice, for its compressed copy, and the text as the tree that it may keep alive.
func (s *slot) weigh(q question, answerSize int) {
	s.size.Store(uint32(min(maxSharedMemory+1, 4*entryOverhead+2*answerSize+treeBytesPerByte*len(q.text))))
}

func (s *sharing) answer(ctx, wanted context.Context, q question, in *slot, viewer domain.Viewer, arrived time.Time) (*answer, error) {
	for rejected := (*flight)(nil); !in.personal.Load(); {
		f, isOwn := in.board(rejected)
		if isOwn {
			return s.fly(ctx, wanted, q, in, f, viewer), nil
		}
		f.joined.Store(true)
		select {
		case <-f.done:
		case <-ctx.Done():
			return nil, domain.Unavailable(ctx.Err())
		}
		isLater := f.began.After(arrived)
		if isLater && f.answer == nil {
			break
		}
		if isCurrent, err := s.serves(ctx, f, isLater); err != nil || isCurrent {
			s.hits.Inc()
			return f.answer, err
		}
		rejected = f
	}
	s.misses.Inc()
	own, _ := in.operation.respond(ctx, wanted, viewer)
	return own, nil
}

// board returns the latest flight or, if that is the one rejected, a new one for the caller to fly.
func (s *slot) board(rejected *flight) (_ *flight, isOwn bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if isOwn = s.latest == rejected; isOwn {
		s.latest = &flight{began: time.Now(), done: make(chan struct{})}
	}
	return s.latest, isOwn
}

func (s *sharing) fly(ctx, wanted context.Context, q question, in *slot, f *flight, viewer domain.Viewer) *answer {
	s.misses.Inc()
	wantedByAny, abandon := context.WithCancel(context.Background())
	defer abandon()
	defer context.AfterFunc(wanted, func() {
		if !f.joined.Load() {
			abandon()
		}
	})()
	own, scope := in.operation.respond(ctx, wantedByAny, viewer)
	if scope.Personal() && !q.byGuest {
		in.personal.Store(true)
	} else if len(own.errors) == 0 {
		f.answer, f.volatile = own, scope.Volatile()
		for name, version := range scope.Versions() {
			f.streams, f.versions = append(f.streams, name), append(f.versions, version)
		}
		in.weigh(q, len(own.body))
		s.slots.Set(q, in)
	}
	close(f.done)
	return own
}

func (s *sharing) serves(ctx context.Context, f *flight, beganAfterArrival bool) (bool, error) {
	if beganAfterArrival || f.answer == nil || f.volatile || time.Since(f.began) > maxAnswerAge {
		return beganAfterArrival, nil
	}
	heads, err := s.heads.Versions(ctx, f.streams)
	for i, head := range heads {
		if !f.versions[i].Covers(head) {
			return false, nil
		}
	}
	return err == nil, err
}
