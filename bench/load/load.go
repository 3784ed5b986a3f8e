// Package load repeats an operation from many workers and times it.
package load

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Plan says how hard and how long to run. It ends at Duration or Count, whichever is given and comes first.
type Plan struct {
	Workers  int
	Duration time.Duration
	Count    int
	// Rate is operations a second in all. Zero means that each worker goes as fast as it is answered.
	Rate float64
}

// Paced is a plan that starts rate operations a second for the duration, whether or not earlier ones are done.
func Paced(rate float64, duration time.Duration) Plan {
	const workers = 128
	return Plan{Workers: workers, Rate: rate, Duration: duration}
}

// Op does operation n of a run, counted from 0, and checks its outcome.
type Op func(n int) error

// Result is a finished run.
type Result struct {
	Ops     int
	Elapsed time.Duration
	Latency Latency
}

// PerSecond is the run's throughput.
func (r Result) PerSecond() float64 { return float64(r.Ops) / r.Elapsed.Seconds() }

// Drive gives each worker a connection to addr, and then runs the plan.
func Drive(ctx context.Context, addr string, plan Plan, worker func(*Conn) Op) (Result, error) {
	// A server closes a connection that is slow to send its first request, so each has its turn within seconds.
	const secondsToTurn = 4
	if plan.Rate > 0 {
		plan.Workers = min(plan.Workers, 1+int(plan.Rate*secondsToTurn))
	}
	conns := make([]*Conn, 0, plan.Workers)
	defer func() {
		for _, conn := range conns {
			conn.Close()
		}
	}()
	for range plan.Workers {
		conn, err := Dial(ctx, addr)
		if err != nil {
			return Result{}, err
		}
		conns = append(conns, conn)
	}
	return Run(ctx, plan, func(i int) Op { return worker(conns[i]) })
}

// Run runs the plan, and stops at the first error.
func Run(ctx context.Context, plan Plan, worker func(i int) Op) (Result, error) {
	ops, latencies := make([]Op, plan.Workers), make([]Latency, plan.Workers)
	for i := range ops {
		ops[i], latencies[i] = worker(i), NewLatency()
	}
	group, ctx := errgroup.WithContext(ctx)
	run := &run{Plan: plan, start: time.Now()}
	for i, op := range ops {
		group.Go(func() error { return run.work(ctx, op, latencies[i]) })
	}
	err := group.Wait()
	result := Result{Elapsed: time.Since(run.start), Latency: NewLatency()}
	for _, latency := range latencies {
		result.Latency.Add(latency)
	}
	result.Ops = result.Latency.Count()
	return result, err
}

type run struct {
	Plan
	start time.Time
	next  atomic.Int64
}

func (r *run) work(ctx context.Context, op Op, latency Latency) error {
	for ctx.Err() == nil {
		n := int(r.next.Add(1)) - 1
		if r.Count > 0 && n >= r.Count {
			return nil
		}
		due := time.Since(r.start)
		if r.Rate > 0 {
			due = max(due, time.Duration(float64(n)/r.Rate*float64(time.Second)))
		}
		if r.Duration > 0 && due >= r.Duration {
			return nil
		}
		if r.Rate > 0 {
			time.Sleep(due - time.Since(r.start))
		}
		began := time.Now()
		if err := op(n); err != nil {
			return err
		}
		latency.Record(time.Since(began))
	}
	return ctx.Err()
}
