package store

import (
	"context"
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testenv"
)

// firstSteps are the ways in which a transaction can send its first message. Each stores one milestone of the room.
var firstSteps = map[string]func(ctx context.Context, tx Tx, room int) error{
	"a statement": func(ctx context.Context, tx Tx, room int) error { return tx.run(ctx, addMilestone(room)) },
	"a query": func(ctx context.Context, tx Tx, room int) error {
		_, err := all[int](ctx, tx.Reader, addMilestone(room))
		return err
	},
	"a pipeline": func(ctx context.Context, tx Tx, room int) error {
		var p pipeline
		var none, added []int
		enqueue(&p, &none, query("test", "SELECT place FROM milestones WHERE place = $1", room))
		enqueue(&p, &added, addMilestone(room))
		if err := tx.runPipeline(ctx, &p); err != nil {
			return err
		}
		if len(none) != 0 || len(added) != 1 {
			return assert.AnError
		}
		return nil
	},
	"a copy": func(ctx context.Context, tx Tx, room int) error {
		return tx.load(ctx, "milestones (place, at, earlier)", rows{{room, 1, 0}})
	},
}

func addMilestone(room int) statement {
	return query("test", "INSERT INTO milestones (place, at, earlier) VALUES ($1, 1, 0) RETURNING place", room)
}

func TestATransactionsFirstStepIsPartOfIt(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *Store) {
		room := 0
		for name, step := range firstSteps {
			// The first time prepares the statements.
			for _, outcome := range []error{nil, sql.ErrNoRows, nil} {
				room++
				err := db.Write(t.Context(), func(tx Tx) error {
					require.NoError(t, step(t.Context(), tx, room), name)
					return outcome
				})

				require.ErrorIs(t, err, outcome, name)
				stored := read[int](t, db, query("test", "SELECT place FROM milestones WHERE place = $1", room))
				assert.Equal(t, outcome == nil, len(stored) == 1, name)
			}
		}
	})
}

func TestAWriteGoesOnWhenTheServerHasClosedEveryIdleConnection(t *testing.T) {
	const connections = 4
	url := testenv.PostgresURL(t)
	db, other := open(t, Options{URL: url, Connections: connections}), open(t, Options{URL: url, Connections: 1})
	room := 0
	// useAll writes on each connection, by keeping the earlier ones busy.
	var useAll func(left int, step func(context.Context, Tx, int) error) error
	useAll = func(left int, step func(context.Context, Tx, int) error) error {
		if left == 0 {
			return nil
		}
		return db.transact(t.Context(), db.writes, nil, func(r Reader) error {
			room++
			if err := step(t.Context(), Tx{r}, room); err != nil {
				return err
			}
			return useAll(left-1, step)
		})
	}
	for name, step := range firstSteps {
		db.writes.SetMaxIdleConns(0) // This closes those that the last round has left dead.
		db.writes.SetMaxIdleConns(connections)
		require.NoError(t, useAll(connections, step))
		read[bool](t, other, query("test", `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
			WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()`))
		room++

		require.NoError(t, db.Write(t.Context(), func(tx Tx) error { return step(t.Context(), tx, room) }), name)

		assert.Len(t, read[int](t, other, query("test", "SELECT place FROM milestones WHERE place = $1", room)), 1, name)
	}
}
