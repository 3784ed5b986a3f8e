package transport

import (
	"maps"
	"slices"
	"sync"
)

const (
	// A smaller answer fits in the kernel's buffer, and so leaves the node's memory at once.
	minTrackedSize   = 64 << 10
	maxSendingMemory = 64 << 20
)

// sending bounds the memory of the answers that wait for their clients to read them.
type sending struct {
	mu    sync.Mutex
	bytes int
	// drops has, for each answer, what disconnects each of its readers.
	drops map[*answer]map[*func()]struct{}
}

// track counts an answer until done is called. Over the limit, it disconnects the readers of the largest other one.
func (s *sending) track(a *answer, drop func()) (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.drops[a] == nil {
		for s.bytes+len(a.body) > maxSendingMemory && len(s.drops) > 0 {
			s.dropLargest()
		}
		s.drops[a], s.bytes = map[*func()]struct{}{}, s.bytes+len(a.body)
	}
	s.drops[a][&drop] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if delete(s.drops[a], &drop); s.drops[a] != nil && len(s.drops[a]) == 0 {
			s.forget(a)
		}
	}
}

func (s *sending) dropLargest() {
	largest := slices.MaxFunc(slices.Collect(maps.Keys(s.drops)), func(a, b *answer) int { return len(a.body) - len(b.body) })
	for drop := range s.drops[largest] {
		(*drop)()
	}
	s.forget(largest)
}

func (s *sending) forget(a *answer) {
	delete(s.drops, a)
	s.bytes -= len(a.body)
}
