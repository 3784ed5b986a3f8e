package baseline

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"

	_ "github.com/lib/pq" // the driver that Parley uses

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/rig"
)

// InsertPath is where Inserts takes a load.Plan and answers a load.Result.
const InsertPath = "/insert"

const commentsTable = `
	CREATE TABLE IF NOT EXISTS plain_comments (
		id         bigserial PRIMARY KEY,
		room       bigint NOT NULL,
		author     bigint NOT NULL,
		body       text NOT NULL,
		created_at timestamptz NOT NULL DEFAULT now()
	);
	CREATE INDEX IF NOT EXISTS plain_comments_by_time ON plain_comments (room, created_at, id)`

// Inserts writes comments straight to PostgreSQL: a prepared INSERT and a commit each,
// on a connection per writer, with no HTTP, ordering or events.
type Inserts struct {
	rig.Listener
	Database string `required:""`
	Places   int    `default:"1"`
}

// Run serves until the process is killed.
func (i *Inserts) Run(ctx context.Context) error {
	db, err := sql.Open("postgres", i.Database)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, commentsTable); err != nil {
		return err
	}
	insert, err := db.PrepareContext(ctx, `INSERT INTO plain_comments (room, author, body) VALUES ($1, $2, $3)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	rig.Handle(InsertPath, func(plan load.Plan) (load.Result, error) { return i.round(ctx, db, insert, plan) })
	return i.Serve()
}

func (i *Inserts) round(ctx context.Context, db *sql.DB, insert *sql.Stmt, plan load.Plan) (load.Result, error) {
	db.SetMaxIdleConns(plan.Workers)
	var lastID, stored int
	if err := db.QueryRowContext(ctx, `SELECT coalesce(max(id), 0) FROM plain_comments`).Scan(&lastID); err != nil {
		return load.Result{}, err
	}
	result, err := load.Run(ctx, plan, func(int) load.Op {
		return func(n int) error {
			_, err := insert.ExecContext(ctx, rand.N(i.Places), n%chatter.Users, chatter.Body(n))
			return err
		}
	})
	if err == nil {
		err = db.QueryRowContext(ctx, `SELECT count(*) FROM plain_comments WHERE id > $1`, lastID).Scan(&stored)
	}
	if err == nil && stored != result.Ops {
		err = fmt.Errorf("%d inserts left %d rows", result.Ops, stored)
	}
	return result, err
}
