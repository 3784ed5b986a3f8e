package table

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/internal/testclient"
)

// costConnections keep the cores busy, so that an operation is not charged for waking them.
const costConnections = 16

var (
	pageAt       = load.NewOperation(pageAtQuery)
	numberedPage = load.NewOperation(`query($room: ID!, $at: DateTime) { room(id: $room) {
		commentPage(at: $at) { nodes { ` + messageFields + ` } hasNextPage totalCount } } }`)
)

func (s *session) deep(ctx context.Context) error {
	large, err := s.startLargeRoom(ctx)
	if err != nil {
		return err
	}
	small, err := s.startSmallRoom(ctx)
	if err != nil {
		return err
	}
	largeEdges, largeErr := large.edges(ctx)
	smallEdges, smallErr := small.edges(ctx)
	if err := errors.Join(largeErr, smallErr); err != nil {
		return err
	}
	for _, way := range []struct {
		name         string
		large, small func(*load.Conn) load.Op
	}{
		{"page by cursor", large.byCursor(largeEdges), small.byCursor(smallEdges)},
		{"page by time", large.byTime(pageAt), small.byTime(pageAt)},
		{"numbered page by time", large.byTime(numberedPage), small.byTime(numberedPage)},
	} {
		results, err := s.race(ctx, "A "+way.name+", anywhere in a room", s.roundLength()/2,
			clients(fmt.Sprint(way.name, " of ", report.Count(large.size)), large.server, costConnections, way.large),
			clients(fmt.Sprint(way.name, " of ", report.Count(small.size)), small.server, costConnections, way.small))
		if err != nil {
			return err
		}
		s.compare("cost of a "+way.name+" against the small room", sample.cost, results[0], results[1], report.AtMost(1.5))
	}
	return checkNothingShared(ctx, large.server)
}

func (s *session) startLargeRoom(ctx context.Context) (_ room, err error) {
	size := s.scaled(largeRoom)
	if s.largeRoom == nil {
		if s.largeRoom, _, err = s.importRoom(ctx, size); err != nil {
			return room{}, err
		}
	}
	server, err := s.keep(s.largeRoom.StartParley())
	if err != nil {
		return room{}, err
	}
	return findRoom(ctx, server, size)
}

// deleteRoom writes to another room before the deletion, and then for as long as its rows take to go.
func (s *session) deleteRoom(ctx context.Context) error {
	large, err := s.startLargeRoom(ctx)
	if err != nil {
		return err
	}
	database := s.largeRoom
	s.largeRoom = nil
	other, err := createRoom(ctx, large.server)
	if err = errors.Join(err, database.Settle(ctx)); err != nil {
		return err
	}
	write := func(length time.Duration) (load.Result, error) {
		return load.Drive(ctx, large.server.Addr, load.Plan{Workers: 4, Rate: 100, Duration: length}, other.writer(func([]byte) {}))
	}
	before, err := write(s.roundLength())
	if err != nil {
		return err
	}
	start, during := time.Now(), load.NewLatency()
	_, err = large.server.Ask(ctx, adminToken, `mutation($id: ID!) { deleteRoom(input: {roomId: $id}) { deletedId } }`, testclient.Vars{"id": large.id})
	answered := time.Since(start)
	for purging := true; purging && err == nil; {
		var some load.Result
		if some, err = write(time.Second); err == nil {
			during.Add(some.Latency)
			purging, err = database.Holds(ctx, "EXISTS (SELECT 1 FROM purges)")
		}
	}
	s.judge(report.Verdict{What: "ms to answer", Value: answered.Seconds() * 1e3, Target: report.AtMost(500)})
	s.judge(report.Verdict{What: "seconds until its rows are gone", Value: time.Since(start).Seconds()})
	s.judge(report.Verdict{What: "median of another room's writes against before", Value: during.Percentile(50).Seconds() / before.Latency.Percentile(50).Seconds(), Target: report.AtMost(2)})
	s.judge(report.Verdict{What: "their p99, ms", Value: during.Percentile(99).Seconds() * 1e3})
	return err
}
