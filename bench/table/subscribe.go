package table

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

func (s *session) subscribers() int { return s.scaled(5000) }

func (s *session) fanOut(ctx context.Context) error {
	// backlog lets every contender merge its writes, and gets no subscriber dropped as too slow.
	const backlog = 500
	flood := func(ctx context.Context, b broadcast, length time.Duration) error {
		return b.publisher.Flood(ctx, load.Plan{Workers: writers, Duration: length}, b.audience, backlog)
	}
	results, err := s.raceBroadcasters(ctx, "Peak deliveries", s.roundLength(), flood, "tuned", "default")
	if err != nil {
		return err
	}
	s.compare("deliveries/s against tuned centrifuge", sample.PerSecond, results[0], results[1], report.AtLeast(3))
	s.compare("deliveries/s against default centrifuge", sample.PerSecond, results[0], results[2], report.Target{})
	return nil
}

func (s *session) latency(ctx context.Context) error {
	const eventsPerSecond = 10
	trickle := func(ctx context.Context, b broadcast, length time.Duration) error {
		return b.publisher.Publish(ctx, load.Paced(eventsPerSecond, length))
	}
	results, err := s.raceBroadcasters(ctx, "10 events a second", 2*s.roundLength(), trickle, "default")
	if err != nil {
		return err
	}
	s.compare("p99 against default centrifuge", sample.p99, results[0], results[1], report.AtMost(1))
	return nil
}

func (s *session) raceBroadcasters(
	ctx context.Context, heading string, length time.Duration,
	publish func(context.Context, broadcast, time.Duration) error, tunings ...string,
) ([]rounds, error) {
	broadcasters, err := s.startBroadcasters(ctx, tunings...)
	if err != nil {
		return nil, err
	}
	contenders := make([]contender, len(broadcasters))
	for i, b := range broadcasters {
		contenders[i] = b.contender(s.subscribers(), publish)
	}
	return s.race(ctx, fmt.Sprintf("%s to %s subscribers", heading, report.Count(s.subscribers())), length, contenders...)
}

// idle has one round, since a process keeps some memory from each audience and the figure hardly varies.
func (s *session) idle(ctx context.Context) error {
	broadcasters, err := s.startBroadcasters(ctx, "tuned", "lean", "default")
	if err != nil {
		return err
	}
	rows := [][]string{{"Contender", "Live KB", "Resident KB"}}
	costs := make([]memory, len(broadcasters))
	for i, b := range broadcasters {
		if costs[i], err = b.memoryPerSubscriber(ctx, s.subscribers()); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		rows = append(rows, []string{b.name, report.Number(costs[i].live / 1e3), report.Number(costs[i].resident / 1e3)})
	}
	report.Table(fmt.Sprintf("Each of %s idle subscribers", report.Count(s.subscribers())), rows)
	parley, tuned, lean := costs[0], costs[1], costs[2]
	s.judge(report.Verdict{What: "live memory against tuned centrifuge", Value: parley.live / tuned.live, Target: report.AtMost(0.8)})
	s.judge(report.Verdict{What: "resident memory against tuned centrifuge", Value: parley.resident / tuned.resident, Target: report.AtMost(0.8)})
	s.judge(report.Verdict{What: "live memory against lean centrifuge", Value: parley.live / lean.live})
	return nil
}

type memory struct{ live, resident float64 }

func readMemory(ctx context.Context, server *rig.Server) (memory, error) {
	live, liveErr := server.LiveMemory(ctx)
	resident, residentErr := server.Resident()
	return memory{live, resident}, errors.Join(liveErr, residentErr)
}

// memoryPerSubscriber is what a full room takes beyond a room of one.
func (b broadcaster) memoryPerSubscriber(ctx context.Context, subscribers int) (memory, error) {
	var readings []memory
	for _, size := range []int{1, 1 + subscribers} {
		err := b.attend(ctx, size, func(broadcast) error {
			reading, err := readMemory(ctx, b.server)
			readings = append(readings, reading)
			return err
		})
		if err != nil {
			return memory{}, err
		}
	}
	one, full, n := readings[0], readings[1], float64(subscribers)
	return memory{(full.live - one.live) / n, (full.resident - one.resident) / n}, nil
}
