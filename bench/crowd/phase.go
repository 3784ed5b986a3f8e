package crowd

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

// replayStatement is the label of the SQL that reads a stream's past events.
const replayStatement = "events"

// phase is a stretch of comments, and what delivering them cost.
type phase struct {
	audience.Report
	usage
}

// usage is summed over nodes.
type usage struct {
	cpu                   time.Duration
	statements            rig.Series
	resident, connections float64
}

func (c *cluster) measure(ctx context.Context, nodes []*rig.Server, plan load.Plan) (p phase, err error) {
	before, err := readUsage(ctx, nodes)
	if err != nil {
		return p, err
	}
	if err := c.publisher.Publish(ctx, plan); err != nil {
		return p, err
	}
	if p.Report, err = c.await(ctx); err != nil {
		return p, err
	}
	if p.usage, err = readUsage(ctx, nodes); err != nil {
		return p, err
	}
	p.cpu -= before.cpu
	for label, count := range before.statements {
		p.statements[label] -= count
	}
	return p, nil
}

func readUsage(ctx context.Context, nodes []*rig.Server) (usage, error) {
	statements, statementsErr := metric(ctx, nodes, "parley_sql_statements_total")
	connections, connectionsErr := metric(ctx, nodes, "parley_connections")
	total, err := usage{statements: statements, connections: connections.Sum()}, errors.Join(statementsErr, connectionsErr)
	for _, node := range nodes {
		cpu, cpuErr := node.CPU()
		resident, residentErr := node.Resident()
		total.cpu, total.resident, err = total.cpu+cpu, total.resident+resident, errors.Join(err, cpuErr, residentErr)
	}
	return total, err
}

func printPhases(heading string, steady, afterKill phase) {
	rows := [][]string{{"Figure", "All nodes up", "One node killed"}}
	add := func(name string, figure func(phase) string) {
		rows = append(rows, []string{name, figure(steady), figure(afterKill)})
	}
	add("Deliveries", func(p phase) string { return report.Count(p.Latency.Count()) })
	add("Latency p50, ms", func(p phase) string { return report.Millis(p.Latency.Percentile(50)) })
	add("Latency p99, ms", func(p phase) string { return report.Millis(p.Latency.Percentile(99)) })
	add("Latency at worst, ms", func(p phase) string { return report.Millis(p.Latency.Percentile(100)) })
	add("Reconnections so far", func(p phase) string { return report.Count(p.Resumed) })
	add("Nodes' CPU, µs a delivery", func(p phase) string { return report.Number(p.cpu.Seconds() * 1e6 / float64(p.Latency.Count())) })
	add("Nodes' resident MB", func(p phase) string { return report.Number(p.resident / rig.MB) })
	add("Nodes' resident KB a viewer", func(p phase) string { return report.Number(p.resident / 1e3 / p.connections) })
	for _, label := range slices.Sorted(maps.Keys(afterKill.statements)) {
		if steady.statements[label]+afterKill.statements[label] > 0 {
			add("SQL statements: "+label, func(p phase) string { return report.Number(p.statements[label]) })
		}
	}
	report.Table(heading, rows)
}
