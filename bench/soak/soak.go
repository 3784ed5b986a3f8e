// Package soak keeps new users, rooms and connections coming and going, and checks that nothing grows with them.
package soak

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

const (
	nodeCount = 2
	// shortestJudged leaves the first half of a run time to fill what expires after five minutes.
	shortestJudged = 15 * time.Minute
)

// settings shorten what would outlast the run, so that its clean-up is part of it.
var settings = []string{"PARLEY_ONLINE_TIMEOUT=1m", "PARLEY_EVENT_RETENTION=2m"}

// Command is `bench soak`.
type Command struct {
	rig.Options
	Duration time.Duration `default:"20m" help:"How long to run. Growth fails a run of 15m or more."`
	Rate     float64       `default:"5" help:"New visitors a second."`
}

// Validate refuses a run that would measure nothing.
func (c *Command) Validate() error {
	if c.Duration < time.Second || c.Rate <= 0 || c.Rate > 50 {
		return errors.New("give a --duration of 1s or more, and a --rate above 0 and up to 50")
	}
	return nil
}

// Run fails on a wrong answer, on a connection that is never released, and on growth.
func (c *Command) Run(ctx context.Context) (err error) {
	r, err := rig.Open(c.Options)
	if err != nil {
		return err
	}
	defer r.Close()
	database, err := r.NewDatabase(ctx)
	if err != nil {
		return err
	}
	g := gauges{redis: redis.NewClient(&redis.Options{Addr: r.Redis.Addr()})}
	defer g.redis.Close()
	for range nodeCount {
		node, startErr := database.StartParley(settings...)
		if startErr != nil {
			return startErr
		}
		defer func() {
			err = node.Explain(err)
			node.Close()
		}()
		g.nodes = append(g.nodes, node)
	}
	readings, err := c.churn(ctx, g)
	if err != nil {
		return err
	}
	return errors.Join(c.judge(readings), g.awaitNoConnections(ctx))
}

func (c *Command) churn(ctx context.Context, g gauges) (readings []reading, err error) {
	site, err := openSite(ctx, g.nodes)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		_, err := load.Run(ctx, load.Paced(c.Rate, c.Duration), func(int) load.Op {
			return func(n int) error { return site.visit(ctx, n) }
		})
		return err
	})
	group.Go(func() (err error) {
		readings, err = g.watch(ctx, c.Duration)
		return err
	})
	err = group.Wait()
	return readings, err
}

func (c *Command) judge(readings []reading) error {
	verdicts := growth(readings)
	report.Verdicts("The last fifth of the run against its middle fifth", verdicts)
	switch {
	case c.Duration < shortestJudged:
		fmt.Printf("\nCaches are still filling in a run of less than %s, so growth does not fail it.\n", shortestJudged)
	case slices.ContainsFunc(verdicts, report.Verdict.Missed):
		return errors.New("something is still growing")
	}
	return nil
}
