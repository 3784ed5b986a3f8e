// Package audience holds many websocket subscribers, and checks that each gets every message once and in order.
package audience

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/parley/parley/bench/load"
)

const (
	maxMessages   = 1 << 20
	joinersAtOnce = 32
	deskBytes     = 2 << 20
	// stallTimeout is how long deliveries may stand still before the rest count as missing.
	stallTimeout = 30 * time.Second
)

// Config describes an audience.
type Config struct {
	Protocol func(subscriber int) Protocol
	Size     int
	Addrs    []string // subscribers are dealt to these in turn
	Source   net.IP   // the address to connect from; nil is any
	// Resume makes a subscriber that loses its connection carry on at another address. Otherwise that is a failure.
	Resume bool
	// Inspect, if set, checks more of a delivery, and returns what follows the new message's chatter.Mark.
	Inspect func(subscriber int, delivery []byte) (text []byte, err error)
	// Summary, if set, reads every delivery. The messages are then counted, and their order is not checked.
	Summary Summary
}

// Audience is a set of connected subscribers.
type Audience struct {
	config  Config
	fail    context.CancelCauseFunc
	failure func() error
	running sync.WaitGroup
	// desks are lent for one read at a time, so that a waiting subscriber holds no buffer.
	desks chan *desk
	// positions holds 1 + where each message comes in its place, as set by the first subscriber to get it.
	positions []atomic.Int32
	delivered atomic.Int64
	resumed   atomic.Int64
	received  atomic.Int64
}

type desk struct {
	buffer  []byte
	latency load.Latency
}

// Join returns once every subscriber has subscribed. Close the audience when done.
func Join(ctx context.Context, config Config) (*Audience, error) {
	ctx, fail := context.WithCancelCause(ctx)
	a := &Audience{
		config:    config,
		fail:      fail,
		failure:   func() error { return context.Cause(ctx) },
		desks:     make(chan *desk, 4*runtime.GOMAXPROCS(0)),
		positions: make([]atomic.Int32, maxMessages),
	}
	for range cap(a.desks) {
		a.desks <- &desk{buffer: make([]byte, deskBytes), latency: load.NewLatency()}
	}
	var joiners errgroup.Group
	joiners.SetLimit(joinersAtOnce)
	for i := range config.Size {
		joiners.Go(func() error { return a.join(ctx, i) })
	}
	if err := joiners.Wait(); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func (a *Audience) join(ctx context.Context, i int) error {
	subscribed := make(chan struct{})
	s := &subscriber{audience: a, number: i, protocol: a.config.Protocol(i), subscribed: sync.OnceFunc(func() { close(subscribed) })}
	a.running.Go(func() {
		err := s.run(ctx, i%len(a.config.Addrs))
		a.fail(fmt.Errorf("subscriber %d, after %d messages: %w", i, s.position, err))
	})
	select {
	case <-subscribed:
	case <-ctx.Done():
	case <-time.After(stallTimeout):
		a.fail(fmt.Errorf("subscriber %d could not subscribe in %s", i, stallTimeout))
	}
	return a.failure()
}

// Close drops every connection.
func (a *Audience) Close() {
	a.fail(context.Canceled)
	a.running.Wait()
}

// Await returns once subscribers have had this many messages on average, or at the first failure.
// Given all that were published, it returns only when every subscriber has every one.
func (a *Audience) Await(messages int) error {
	return a.AwaitDeliveries(int64(messages * a.config.Size))
}

// AwaitDeliveries is Await for an audience that is spread over several places.
func (a *Audience) AwaitDeliveries(want int64) error {
	seen, seenAt := a.delivered.Load(), time.Now()
	for seen < want && a.failure() == nil {
		time.Sleep(5 * time.Millisecond)
		if now := a.delivered.Load(); now > seen {
			seen, seenAt = now, time.Now()
		} else if time.Since(seenAt) > stallTimeout {
			return fmt.Errorf("%d of %d deliveries never came", want-seen, want)
		}
	}
	return a.failure()
}

// Bytes is how many all subscribers have received.
func (a *Audience) Bytes() int64 { return a.received.Load() }

// Report is what an audience has seen.
type Report struct {
	Order   []int        // the numbers of the messages, in the order that the subscribers of a single place agree on
	Resumed int          // connections lost so far
	Latency load.Latency // from publisher to subscriber, of the deliveries since the last report
}

// Report starts a new period of latencies.
func (a *Audience) Report() Report {
	report := Report{Resumed: int(a.resumed.Load()), Latency: load.NewLatency()}
	desks := make([]*desk, cap(a.desks))
	for i := range desks {
		desks[i] = <-a.desks
	}
	for _, desk := range desks {
		report.Latency.Add(desk.latency)
		desk.latency = load.NewLatency()
		a.desks <- desk
	}
	for n := range a.positions {
		if a.positions[n].Load() > 0 {
			report.Order = append(report.Order, n)
		}
	}
	slices.SortFunc(report.Order, func(m, n int) int { return cmp.Compare(a.positions[m].Load(), a.positions[n].Load()) })
	return report
}

// agree checks that everyone else got message n at this position too.
func (a *Audience) agree(position, n int) error {
	if n >= len(a.positions) {
		return fmt.Errorf("a run holds at most %d messages", len(a.positions))
	}
	slot := &a.positions[n]
	if slot.Load() == 0 {
		slot.CompareAndSwap(0, int32(position+1))
	}
	if first := int(slot.Load()) - 1; first != position {
		return fmt.Errorf("got message %d, which was first delivered after %d messages", n, first)
	}
	return nil
}
