package soak

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
	"github.com/parley/parley/internal/testclient"
)

const readingCount = 20

// reading has a value for each of gaugeNames.
type reading [5]float64

var gaugeNames = [len(reading{})]string{"Live MB", "Goroutines", "Open files", "Redis keys", "Redis MB"}

// gauges reads what must not grow, summed over the nodes.
type gauges struct {
	nodes []*rig.Server
	redis *redis.Client
}

func (g gauges) read(ctx context.Context) (reading, error) {
	keys, keysErr := g.redis.DBSize(ctx).Result()
	redisBytes, bytesErr := strconv.ParseFloat(g.redis.InfoMap(ctx, "memory").Item("Memory", "used_memory"), 64)
	err := errors.Join(keysErr, bytesErr)
	var live, goroutines, files float64
	for _, node := range g.nodes {
		memory, memoryErr := node.LiveMemory(ctx)
		running, runningErr := node.Metric(ctx, "go_goroutines")
		open, openErr := node.OpenFiles()
		live, goroutines, files = live+memory, goroutines+running.Sum(), files+float64(open)
		err = errors.Join(err, memoryErr, runningErr, openErr)
	}
	return reading{live / rig.MB, goroutines, files, float64(keys), redisBytes / rig.MB}, err
}

// watch takes readings through the run, and prints each as it comes.
func (g gauges) watch(ctx context.Context, duration time.Duration) ([]reading, error) {
	start, ticks := time.Now(), time.Tick(duration/readingCount)
	readings := make([]reading, readingCount)
	for i := range readings {
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		var err error
		if readings[i], err = g.read(ctx); err != nil {
			return nil, err
		}
		fmt.Printf("%7s", time.Since(start).Round(time.Second))
		for gauge, name := range gaugeNames {
			fmt.Printf("   %s %-6s", name, report.Number(readings[i][gauge]))
		}
		fmt.Println()
	}
	return readings, nil
}

// growth compares the last fifth of the readings with the middle fifth.
func growth(readings []reading) []report.Verdict {
	const tolerance = 1.1
	fifth := len(readings) / 5
	var verdicts []report.Verdict
	for gauge, name := range gaugeNames {
		values := make([]float64, len(readings))
		for i := range readings {
			values[i] = readings[i][gauge]
		}
		verdicts = append(verdicts, report.Ratio(name, values[4*fifth:], values[2*fifth:3*fifth], report.AtMost(tolerance)))
	}
	return verdicts
}

func (g gauges) awaitNoConnections(ctx context.Context) error {
	deadline := time.Now().Add(testclient.Patience)
	for _, node := range g.nodes {
		for {
			open, err := node.Metric(ctx, "parley_connections")
			if err != nil {
				return err
			}
			if open.Sum() == 0 {
				break
			}
			if time.Now().After(deadline) {
				return fmt.Errorf("every visitor has left, but %s still counts connections: %v", node.Addr, open)
			}
			time.Sleep(100 * time.Millisecond)
		}
	}
	return nil
}
