package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

// queries sends a million documents, no two alike, and reads the memory after every tenth of them.
// The first half is there to fill the caches.
func (s *session) queries(ctx context.Context) error {
	const steps = 10
	server, err := s.startParley(ctx)
	if err != nil {
		return err
	}
	room, err := server.CreateRoom(ctx)
	if err != nil {
		return err
	}
	plan := load.Plan{Workers: readers, Count: s.scaled(1_000_000) / steps}
	rows := [][]string{{"Queries", "Per second", "Live MB", "Resident MB"}}
	live := make([]float64, steps)
	for step := range steps {
		result, err := load.Drive(ctx, server.Addr, plan, differentQueries(room.Place, step*plan.Count))
		if err != nil {
			return err
		}
		resident, residentErr := server.Resident()
		live[step], err = server.LiveMemory(ctx)
		if err := errors.Join(err, residentErr); err != nil {
			return err
		}
		rows = append(rows, []string{
			report.Count((step + 1) * plan.Count), report.Number(result.PerSecond()),
			report.Number(live[step] / rig.MB), report.Number(resident / rig.MB),
		})
	}
	report.Table("Different queries", rows)
	growth := live[steps-1] / slices.Max(live[:steps/2])
	s.judge(report.Verdict{What: "live memory at the end against the first half's peak", Value: growth, Target: report.AtMost(1.1)})
	return nil
}

// differentQueries differ by an alias, so each is a new document with a new response that could be shared.
func differentQueries(room string, first int) func(*load.Conn) load.Op {
	return func(conn *load.Conn) load.Op {
		return func(n int) error {
			answer, err := conn.Post("", fmt.Appendf(nil, `{"query":"{ room(id: \"%s\") { q%d: id } }"}`, room, first+n))
			if err == nil && !bytes.Contains(answer, fmt.Appendf(nil, `{"q%d":%q}`, first+n, room)) {
				err = fmt.Errorf("query %d was answered with %.400s", first+n, answer)
			}
			return err
		}
	}
}
