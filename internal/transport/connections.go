package transport

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/parley/parley/internal/domain"
)

var (
	errNodeFull = domain.Errorf(domain.CodeUnavailable, "this node has no room for another connection")
	errClosing  = domain.Errorf(domain.CodeUnavailable, "this node is shutting down")
)

// connections counts the open websockets and event streams, and keeps time for the sockets, which have no timers.
type connections struct {
	limit int
	gauge *prometheus.GaugeVec
	// closing is closed when the server begins to shut down.
	closing chan struct{}
	ended   sync.WaitGroup

	mu      sync.Mutex
	open    int
	sockets map[*socket]struct{}
}

func newConnections(config Config) *connections {
	c := &connections{limit: config.MaxConnections, gauge: config.Metrics.Connections, closing: make(chan struct{}), sockets: map[*socket]struct{}{}}
	c.gauge.WithLabelValues("websocket")
	c.gauge.WithLabelValues("sse")
	return c
}

func (c *connections) isClosing() bool {
	select {
	case <-c.closing:
		return true
	default:
		return false
	}
}

func (c *connections) admit(transport string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.isClosing():
		return errClosing
	case c.open >= c.limit:
		return errNodeFull
	}
	c.open++
	c.ended.Add(1)
	c.gauge.WithLabelValues(transport).Inc()
	return nil
}

func (c *connections) dismiss(transport string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open--
	c.ended.Done()
	c.gauge.WithLabelValues(transport).Dec()
}

func (c *connections) watch(s *socket) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sockets[s] = struct{}{}
	if c.isClosing() {
		go s.restart()
	}
}

func (c *connections) forget(s *socket) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sockets, s)
}

func (c *connections) watched() []*socket {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.AppendSeq(make([]*socket, 0, len(c.sockets)), maps.Keys(c.sockets))
}

func (c *connections) sweep(ctx context.Context, interval time.Duration) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			now := time.Now()
			for _, s := range c.watched() {
				s.check(now)
			}
		}
	}
}

func (c *connections) shutdown(ctx context.Context) {
	c.mu.Lock()
	close(c.closing)
	c.mu.Unlock()
	for _, s := range c.watched() {
		go s.restart()
	}
	if _, err := within(ctx, func() (any, error) { c.ended.Wait(); return nil, nil }); err != nil {
		for _, s := range c.watched() {
			s.wire.drop()
		}
	}
}
