package stream

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/panics"
)

// A fetch costs as much as a dozen shared answers. So after one that served a crowd, the next gathers
// callers for about as long as the cores need to answer that crowd. A few callers never wait.
const (
	crowdSize  = 8
	answerCost = 60 * time.Microsecond
	maxGather  = 3 * time.Millisecond
)

// batcher keeps one fetch in flight. Callers who arrive meanwhile share the next one, so that
// every answer comes from a fetch that started after it was asked for.
type batcher[K comparable, V any] struct {
	fetch   func(context.Context, []K) (map[K]V, error)
	timeout time.Duration

	mu      sync.Mutex
	next    *batch[K, V]
	running bool
}

type batch[K comparable, V any] struct {
	keys    map[K]struct{}
	callers int
	done    chan struct{}
	found   map[K]V
	err     error
}

// get returns a map that other callers hold too: it has their keys as well, and must not be changed.
func (b *batcher[K, V]) get(ctx context.Context, keys []K) (map[K]V, error) {
	if len(keys) == 0 {
		return nil, nil //nolint:nilnil // A nil map reads as empty.
	}
	joined := b.join(keys)
	select {
	case <-joined.done:
		return joined.found, joined.err
	case <-ctx.Done():
		return nil, domain.Unavailable(ctx.Err())
	}
}

func (b *batcher[K, V]) join(keys []K) *batch[K, V] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = &batch[K, V]{keys: make(map[K]struct{}), done: make(chan struct{})}
	}
	b.next.callers++
	for _, key := range keys {
		b.next.keys[key] = struct{}{}
	}
	if !b.running {
		b.running = true
		go b.run()
	}
	return b.next
}

func (b *batcher[K, V]) run() {
	for current := b.take(); current != nil; current = b.take() {
		ctx, cancel := context.WithTimeout(context.Background(), b.timeout)
		current.err = panics.Catch(func() (err error) {
			current.found, err = b.fetch(ctx, slices.Collect(maps.Keys(current.keys)))
			return err
		})
		cancel()
		close(current.done)
		if current.callers >= crowdSize {
			time.Sleep(min(time.Duration(current.callers)*answerCost/time.Duration(runtime.GOMAXPROCS(0)), maxGather))
		}
	}
}

func (b *batcher[K, V]) take() *batch[K, V] {
	b.mu.Lock()
	defer b.mu.Unlock()
	current := b.next
	b.next, b.running = nil, current != nil
	return current
}
