package crowd

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
)

// flood writes without a pause, and takes the latencies of each third of that time apart, so that a backlog would show.
func (c *Command) flood(ctx context.Context, cluster *cluster) error {
	const thirds = 3
	third := time.Duration(c.Seconds * float64(time.Second))
	rows := [][]string{{"Third", "Comments shown to each viewer", "Latency p50, ms", "Latency p99, ms", "Nodes' resident KB a viewer"}}
	var p99, kilobytes []float64
	group, writing := errgroup.WithContext(ctx)
	group.Go(func() error { return cluster.publisher.Publish(writing, load.Paced(c.Flood, thirds*third)) })
	group.Go(func() error {
		for start := time.Now(); len(p99) < thirds; {
			time.Sleep(time.Until(start.Add(time.Duration(len(p99)+1) * third)))
			seen, err := cluster.report(writing, 0)
			if err != nil {
				return err
			}
			used, err := readUsage(writing, cluster.nodes)
			if err != nil {
				return err
			}
			p99, kilobytes = append(p99, seen.Latency.Percentile(99).Seconds()), append(kilobytes, used.resident/1e3/used.connections)
			rows = append(rows, []string{
				report.Count(len(p99)), report.Count(seen.Latency.Count() / c.Viewers),
				report.Millis(seen.Latency.Percentile(50)), report.Millis(seen.Latency.Percentile(99)), report.Number(kilobytes[len(kilobytes)-1]),
			})
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if _, err := cluster.await(ctx); err != nil {
		return err
	}
	report.Table(fmt.Sprintf("%s sampling viewers, %g comments a second", report.Count(c.Viewers), c.Flood), rows)
	report.Verdicts("Targets", []report.Verdict{
		{What: "comments/s kept up", Value: float64(cluster.publisher.Published()-1) / (thirds * c.Seconds), Target: report.AtLeast(0.99 * c.Flood)},
		{What: "p99 in the worst third, s", Value: slices.Max(p99), Rounds: p99, Target: report.AtMost(5)},
		{What: "p99 in the last third against the first", Value: p99[thirds-1] / p99[0], Target: report.AtMost(1.25)},
		{What: "resident KB a viewer, at most", Value: slices.Max(kilobytes), Rounds: kilobytes, Target: report.AtMost(16)},
	})
	fmt.Printf("\nEvery viewer was shown, or told of skipping, all %d comments.\n", cluster.publisher.Published())
	return nil
}
