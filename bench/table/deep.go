package table

import (
	"context"
	"errors"
	"fmt"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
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
