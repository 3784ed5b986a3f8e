package table

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/parley/parley/bench/baseline"
	"github.com/parley/parley/bench/baseline/plain"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
	"github.com/parley/parley/internal/testclient"
)

const writers = 64

func (s *session) write(ctx context.Context) error {
	r, err := s.startSmallRoom(ctx)
	if err != nil {
		return err
	}
	inserts, err := s.startInserts(ctx, 1)
	if err != nil {
		return err
	}
	// The posts give the baseline's table as many rows as Parley's, and so plans that use its indexes.
	gqlgen, err := s.startPlain(ctx, plain.Seed{Site: siteOf(chatter.Group{Posts: smallRoom / 10, Replies: 9}), Rooms: []string{r.id}})
	if err != nil {
		return err
	}
	plainRoom := room{server: gqlgen, id: r.id}
	var ours, theirs atomic.Int64
	results, err := s.race(ctx, "64 writers to one room, durable", s.roundLength(),
		clients("Parley", r.server, writers, r.writer(func([]byte) { ours.Add(1) })), inserts,
		clients("Plain gqlgen", gqlgen, writers, plainRoom.writer(func([]byte) { theirs.Add(1) })))
	if err != nil {
		return err
	}
	s.compare("writes/s against plain INSERTs", sample.PerSecond, results[0], results[1], report.AtLeast(0.5))
	s.compare("writes/s against plain gqlgen", sample.PerSecond, results[0], results[2], report.AtLeast(2))
	return errors.Join(r.checkWrites(ctx, int(ours.Load())), plainRoom.checkWrites(ctx, int(theirs.Load())))
}

// checkWrites sends one more comment twice with one key, and expects it once beside all that were acknowledged.
func (r room) checkWrites(ctx context.Context, acknowledged int) error {
	vars := testclient.Vars{"room": r.id, "body": chatter.Body(0), "key": rand.Text()}
	for range 2 {
		if _, err := r.server.Ask(ctx, chatter.Token(0), rig.AddCommentMutation, vars); err != nil {
			return err
		}
	}
	r.size += acknowledged + 1
	return r.checkSize(ctx)
}

// writer adds comments, each as another user, and passes on the checked answers.
func (r room) writer(acknowledge func(answer []byte)) func(*load.Conn) load.Op {
	return func(conn *load.Conn) load.Op {
		return func(n int) error {
			answer, err := conn.Post(chatter.Token(n), rig.AddComment.With("room", r.id, "body", chatter.Body(n), "key", rand.Text()))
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

func (s *session) startInserts(ctx context.Context, places int) (contender, error) {
	database, err := s.rig.NewDatabase(ctx)
	if err != nil {
		return contender{}, err
	}
	server, err := s.startBaseline("inserts", "--database", database.URL, "--places", strconv.Itoa(places))
	work := func(ctx context.Context, length time.Duration) (result load.Result, err error) {
		err = server.Call(ctx, baseline.InsertPath, load.Plan{Workers: writers, Duration: length}, &result)
		return result, err
	}
	return contender{name: "Plain INSERTs", server: server, work: work}, err
}
