package stream

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/parley/parley/internal/cache"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/metrics"
	"github.com/parley/parley/internal/store"
)

// checkInterval bounds how late an event is when pub/sub loses it.
const checkInterval = time.Second

// Hub carries events from writers on any node to listeners on this one. Pub/sub only makes that
// quick: whatever it drops, repeats or reorders is put right from SQL, once for all listeners.
type Hub struct {
	db         *store.Store
	cache      *cache.Cache
	subscriber *cache.Subscriber
	heads      *Heads
	metrics    *metrics.Metrics
	// checkSoon asks for a check of the unchecked topics, which pub/sub has only now begun to carry.
	checkSoon chan struct{}

	mu        sync.RWMutex
	topics    map[cache.Topic]*topic
	unchecked map[cache.Topic]*topic
}

// NewHub returns a Hub that hears of other nodes' writes only while it is run.
func NewHub(db *store.Store, redis *cache.Cache, heads *Heads, m *metrics.Metrics) *Hub {
	return &Hub{
		db: db, cache: redis, subscriber: redis.NewSubscriber(), heads: heads, metrics: m,
		checkSoon: make(chan struct{}, 1), topics: map[cache.Topic]*topic{}, unchecked: map[cache.Topic]*topic{},
	}
}

// Deliver hands committed events to the listeners on this node.
func (h *Hub) Deliver(epoch int64, events []domain.Event) {
	for name, batch := range byTopic(epoch, events) {
		h.Receive(name, batch)
	}
}

// Publish hands committed events to the listeners on other nodes.
func (h *Hub) Publish(ctx context.Context, epoch int64, events []domain.Event) {
	if len(events) > 0 {
		h.cache.Publish(ctx, byTopic(epoch, events))
	}
}

func byTopic(epoch int64, events []domain.Event) map[cache.Topic][]domain.Event {
	grouped := make(map[cache.Topic][]domain.Event)
	for _, event := range events {
		name := cache.Topic{Epoch: epoch, Stream: event.Stream}
		grouped[name] = append(grouped[name], event)
	}
	return grouped
}

// Receive implements cache.Receiver.
func (h *Hub) Receive(name cache.Topic, events []domain.Event) {
	h.mu.RLock()
	t := h.topics[name]
	h.mu.RUnlock()
	if t != nil {
		t.receive(events)
	}
}

// Subscribed implements cache.Receiver.
func (h *Hub) Subscribed(name cache.Topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t := h.topics[name]; t != nil {
		h.checkLater(name, t)
	}
}

func (h *Hub) checkLater(name cache.Topic, t *topic) {
	h.unchecked[name] = t
	select {
	case h.checkSoon <- struct{}{}:
	default:
	}
}

// Run listens to pub/sub and checks the heads, until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	var subscriber sync.WaitGroup
	defer subscriber.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	subscriber.Go(func() { h.subscriber.Run(ctx, h) })
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			h.check(ctx, true)
		case <-h.checkSoon:
			h.check(ctx, false)
		}
	}
}

// check finds events that nobody announced, such as those of a node killed right after its commit.
func (h *Hub) check(ctx context.Context, all bool) {
	h.mu.Lock()
	topics := h.unchecked
	h.unchecked = map[cache.Topic]*topic{}
	if all {
		maps.Copy(topics, h.topics)
	}
	h.mu.Unlock()

	// In chunks, so that requests, which share the query, are not held up for long.
	for names := range slices.Chunk(slices.Collect(maps.Keys(topics)), 500) {
		streams := make([]domain.Stream, len(names))
		for i, name := range names {
			streams[i] = name.Stream
		}
		versions, err := h.heads.Versions(ctx, streams)
		if err != nil {
			return
		}
		for i, name := range names {
			if versions[i].Epoch == name.Epoch {
				topics[name].learn(versions[i].Head)
			} else {
				topics[name].expire()
			}
		}
	}
}
