package table

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/parley/parley/bench/baseline"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

const writers = 64

func (s *session) write(ctx context.Context) error {
	r, err := s.startSmallRoom(ctx)
	if err != nil {
		return err
	}
	inserts, err := s.startInserts(ctx)
	if err != nil {
		return err
	}
	var acknowledged atomic.Int64
	results, err := s.race(ctx, "64 writers to one room, durable", s.roundLength(),
		clients("Parley", r.server, writers, r.writer(func([]byte) { acknowledged.Add(1) })), inserts)
	if err != nil {
		return err
	}
	s.compare("writes/s against plain INSERTs", sample.PerSecond, results[0], results[1], report.AtLeast(0.6))
	r.size += int(acknowledged.Load())
	return r.checkSize(ctx)
}

// writer adds comments, each as another user, and passes on the checked answers.
func (r room) writer(acknowledge func(answer []byte)) func(*load.Conn) load.Op {
	return func(conn *load.Conn) load.Op {
		return func(n int) error {
			answer, err := conn.Post(chatter.Token(n), rig.AddComment.With("room", r.id, "body", chatter.Body(n)))
			if err == nil {
				err = chatter.Expect(answer, n)
			}
			if err == nil {
				acknowledge(answer)
			}
			return err
		}
	}
}

func (s *session) startInserts(ctx context.Context) (contender, error) {
	database, err := s.rig.NewDatabase(ctx)
	if err != nil {
		return contender{}, err
	}
	server, err := s.startBaseline("inserts", "--database", database.URL)
	work := func(ctx context.Context, length time.Duration) (result load.Result, err error) {
		err = server.Call(ctx, baseline.InsertPath, load.Plan{Workers: writers, Duration: length}, &result)
		return result, err
	}
	return contender{name: "Plain INSERTs", server: server, work: work}, err
}
