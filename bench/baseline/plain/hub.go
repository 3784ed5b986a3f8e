package plain

import (
	"context"
	"encoding/json"
	"log"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/parley/parley/bench/baseline/plain/graph"
)

// backlog is how far a subscriber may fall behind before its subscription ends.
const backlog = 1024

type listener chan *graph.ReplyAdded

// hub has one Redis subscription for each post with listeners, and decodes an event once for all of them.
type hub struct {
	pubsub    *redis.PubSub
	mu        sync.Mutex
	listeners map[string]map[listener]struct{}
}

func newHub(ctx context.Context, client *redis.Client) *hub {
	h := &hub{pubsub: client.Subscribe(ctx), listeners: map[string]map[listener]struct{}{}}
	go func() {
		for published := range h.pubsub.Channel() {
			var reply graph.Message
			if err := json.Unmarshal([]byte(published.Payload), &reply); err != nil {
				log.Println("decode an event:", err)
				continue
			}
			h.deliver(published.Channel, &graph.ReplyAdded{Cursor: reply.ID, Edge: &graph.ReplyEdge{Node: &reply}})
		}
	}()
	return h
}

func (h *hub) listen(ctx context.Context, channel string) (listener, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.listeners[channel] == nil {
		if err := h.pubsub.Subscribe(ctx, channel); err != nil {
			return nil, err
		}
		h.listeners[channel] = map[listener]struct{}{}
	}
	events := make(listener, backlog)
	h.listeners[channel][events] = struct{}{}
	context.AfterFunc(ctx, func() { h.leave(channel, events) })
	return events, nil
}

func (h *hub) leave(channel string, events listener) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.listeners[channel], events)
	if len(h.listeners[channel]) == 0 {
		delete(h.listeners, channel)
		_ = h.pubsub.Unsubscribe(context.Background(), channel) // at worst, events arrive for nobody
	}
}

func (h *hub) deliver(channel string, event *graph.ReplyAdded) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for events := range h.listeners[channel] {
		select {
		case events <- event:
		default:
			delete(h.listeners[channel], events)
			close(events)
		}
	}
}

func (h *hub) size() (listeners int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, group := range h.listeners {
		listeners += len(group)
	}
	return listeners
}
