package store

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/metrics"
	"github.com/parley/parley/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func open(tb testing.TB, options Options) *Store {
	tb.Helper()
	db, err := Open(tb.Context(), options, metrics.New())
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, db.Close()) })
	return db
}

// onEachDatabase runs a test on each of the three ways in which statements are sent.
func onEachDatabase(t *testing.T, test func(t *testing.T, db *Store)) {
	t.Helper()
	t.Run("SQLite", func(t *testing.T) { test(t, open(t, Options{DataDir: t.TempDir()})) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, open(t, Options{URL: testenv.PostgresURL(t)})) })
	t.Run("PgBouncer", func(t *testing.T) {
		pooler, err := testenv.StartPooler(testenv.PostgresURL(t))
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, pooler.Close()) })
		test(t, open(t, Options{URL: pooler.URL()}))
	})
}

func write(tb testing.TB, db *Store, statements ...statement) {
	tb.Helper()
	require.NoError(tb, db.Write(tb.Context(), func(tx Tx) error { return tx.runTogether(tb.Context(), statements...) }))
}

func read[T any](tb testing.TB, db *Store, s statement) []T {
	tb.Helper()
	found, err := all[T](tb.Context(), db.Reader, s)
	require.NoError(tb, err)
	return found
}

func TestEveryValueReachesTheDatabaseUnchanged(t *testing.T) {
	texts := []string{"", "NULL", `it's "quoted"`, `back\slash\`, "{a,b}", "$1 ? --", "line\nbreak\t😀", "'); DROP TABLE users; --", "12"}
	type values struct {
		Number domain.UserID
		Text   string
		Maybe  *string
		Truth  bool
		Bytes  []byte
	}
	var want []values
	for i, text := range texts {
		one := values{Number: domain.UserID(1<<62 - i), Text: text, Truth: i%2 == 0, Bytes: []byte("\x00\xff" + text)}
		if i > 0 {
			one.Maybe = &text
		}
		want = append(want, one)
	}
	asRow := func(v values) row { return row{v.Number, v.Text, v.Maybe, v.Truth, v.Bytes} }
	const echo = "SELECT $1 AS number, $2 AS text, $3 AS maybe, $4 AS truth, $5 AS bytes"

	onEachDatabase(t, func(t *testing.T, db *Store) {
		assert.Equal(t, want, read[values](t, db, queryEach("test", echo, rowsOf(want, asRow))))
		assert.Equal(t, texts, read[string](t, db, query("test", "SELECT text FROM unnest($1) AS given (text)", texts)))
		var p pipeline
		var pipelined []values
		for _, one := range want {
			assert.Equal(t, []values{one}, read[values](t, db, query("test", echo, asRow(one)...)))
			enqueue(&p, &pipelined, query("test", echo, asRow(one)...))
		}
		require.NoError(t, db.runPipeline(t.Context(), &p))
		assert.Equal(t, want, pipelined)
	})
}

func TestEachFormOfStatementMeansTheSameOnEveryDatabase(t *testing.T) {
	const (
		insert = "INSERT INTO milestones (place, at, earlier) VALUES ($1, $2, $3)"
		listed = "SELECT earlier FROM milestones "
	)
	onEachDatabase(t, func(t *testing.T, db *Store) {
		write(t, db,
			queryEach("test", insert, rows{{1, 1, 11}, {1, 2, 12}, {1, 3, 13}, {2, 1, 21}, {2, 2, 22}}),
			queryEach("test", insert, nil),
			queryEach("test", insert+" ON CONFLICT DO NOTHING", rows{{3, 1}, {3, 2}}, 30))
		write(t, db,
			queryEach("test", "UPDATE milestones SET earlier = (SELECT $3 WHERE TRUE) WHERE place = $1 AND at = $2", rows{{3, 1, 31}, {9, 9, 99}}),
			queryEach("test", "DELETE FROM milestones WHERE place = $1 AND at = $2", rows{{3, 2}, {9, 9}}))

		for name, c := range map[string]struct {
			statement statement
			want      []int
		}{
			"any of some keys":    {queryAny("test", listed+"WHERE place = ANY($1) AND at = $2 ORDER BY 1", []int{3, 1, 1}, 1), []int{11, 31}},
			"no keys":             {queryAny("test", "not sent", []int{}), nil},
			"an empty list":       {query("test", listed+"WHERE place = ANY($1)", []int(nil)), nil},
			"all but some keys":   {query("test", listed+"WHERE place <> ALL($1)", []int{1, 2}), []int{31}},
			"unused parameters":   {query("test", listed+"WHERE place = $3 AND at = $3", "unused", []int{1}, 2), []int{22}},
			"a limit for each":    {queryEach("test", listed+"WHERE place = $1 ORDER BY at DESC LIMIT $2", rows{{2}, {9}, {1}}, 2), []int{22, 21, 13, 12}},
			"a limit in each row": {queryEach("test", listed+"WHERE place = $1 ORDER BY at LIMIT $2", rows{{1, 1}, {2, 0}, {3, 5}}), []int{11, 31}},
			"keys in each row":    {queryEach("test", listed+"WHERE place = ANY($1) AND at = $2", rows{{[]int{1, 2, 9}, 2}, {[]int{}, 1}, {[]int{3}, 1}}), []int{12, 22, 31}},
			"a lock":              {query("test", listed+"WHERE place = $1 FOR NO KEY UPDATE SKIP LOCKED", 3), []int{31}},
			"the greater":         {query("test", "SELECT GREATEST($1, LEAST($2, now_microseconds()))", 1, 2), []int{2}},
		} {
			assert.Equal(t, c.want, read[int](t, db, c.statement), name)
		}
	})
}

func TestAPlanForASmallTableIsNotKeptOnceThatHasGrown(t *testing.T) {
	db := open(t, Options{URL: testenv.PostgresURL(t), Connections: 1})
	const size = 20_000
	write(t, db, query("test", "ALTER TABLE milestones SET (autovacuum_enabled = false)"))
	write(t, db, query("test", "ANALYZE milestones"))
	change := queryEach("test", "UPDATE milestones SET earlier = 1 WHERE place = $1 AND at = $2", rows{{1, 1}, {2, 1}})
	lookUp := queryEach("test", "SELECT earlier FROM milestones WHERE place = $1 AND at = $2", rows{{1, 1}, {2, 1}})
	rowsRead := func(s statement) int {
		return rowsReadFrom(t, db, "milestones", func(tx Tx) error { return tx.run(t.Context(), s) })
	}
	assert.Zero(t, rowsRead(change)+rowsRead(lookUp))

	write(t, db, query("test", "INSERT INTO milestones SELECT n, 1, 0 FROM generate_series(1, $1) n", size))

	assert.Equal(t, 2, rowsRead(lookUp), "a look-up has only one plan")
	outlastPlans(t, db)
	assert.Equal(t, 2, rowsRead(change))
}

// While the table is empty, any index that has the key's columns looks as good as the primary key.
func TestASlowPlanEndsAfterFewStatements(t *testing.T) {
	db := open(t, Options{URL: testenv.PostgresURL(t), Connections: 1})
	write(t, db, query("test", "CREATE TABLE grown (author BIGINT, number BIGINT PRIMARY KEY, body TEXT) WITH (autovacuum_enabled = false)"))
	write(t, db, query("test", "CREATE INDEX grown_author ON grown (author, number)"))
	write(t, db, query("test", "ANALYZE grown"))
	lookUp := queryEach("test", "SELECT body FROM grown WHERE number = $1", rows{{1}, {2}})
	scansByAuthor := func() int {
		counter := query("test", "SELECT pg_stat_get_xact_numscans('grown_author'::regclass)")
		return counted(t, db, counter, func(tx Tx) error { return tx.run(t.Context(), lookUp) })
	}
	require.Equal(t, 2, scansByAuthor(), "the slow plan")

	write(t, db, query("test", "INSERT INTO grown SELECT n, n, '' FROM generate_series(1, 20000) n"))
	outlastPlans(t, db)

	assert.Zero(t, scansByAuthor())
}

// outlastPlans keeps the store's one connection at work for as long as its plans last.
func outlastPlans(t *testing.T, db *Store) {
	t.Helper()
	read[int](t, db, query("test", "SELECT 1 FROM pg_sleep($1 / 1000.0)", replanAfter.Milliseconds()))
}

// rowsReadFrom counts the rows of a PostgreSQL table that some work reads.
func rowsReadFrom(t *testing.T, db *Store, table string, work func(Tx) error) int {
	t.Helper()
	return counted(t, db, query("test", "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = $1", table), work)
}

// counted returns how much some work adds to one of PostgreSQL's counters.
func counted(t *testing.T, db *Store, counter statement, work func(Tx) error) (count int) {
	t.Helper()
	require.NoError(t, db.Write(t.Context(), func(tx Tx) error {
		before, err := first[int](t.Context(), tx.Reader, counter)
		require.NoError(t, err)
		require.NoError(t, work(tx))
		after, err := first[int](t.Context(), tx.Reader, counter)
		count = after - before
		return err
	}))
	return count
}

func TestChangingAFewRowsReadsNoOthersWhateverTheLastAnalyzeSaw(t *testing.T) {
	const fill = `INSERT INTO notifications (user_id, number, kind, place, message_number, is_read)
		SELECT n, 1, 'REPLY', n, 1, $3 FROM generate_series($1, $2) n`
	const user = 5000
	mine := &domain.Notification{UserID: user, Number: 1}
	changes := map[string]func(context.Context, Tx) (int, error){
		"an answer": func(ctx context.Context, tx Tx) (int, error) {
			marked, err := tx.MarkAnswered(ctx, []Answered{{FollowingID: domain.FollowingID{UserID: user, Place: user}, Through: 1}})
			return len(marked), err
		},
		"a mark by number": func(ctx context.Context, tx Tx) (int, error) {
			marked, err := tx.MarkRead(ctx, user, domain.Event{Notifications: []int64{1}})
			return len(marked), err
		},
		"a deletion": func(ctx context.Context, tx Tx) (int, error) {
			deleted, err := tx.DeleteNotifications(ctx, []*domain.Notification{mine})
			return len(deleted), err
		},
	}
	db := open(t, Options{URL: testenv.PostgresURL(t), Connections: 1})
	write(t, db, query("test", "ALTER TABLE notifications SET (autovacuum_enabled = false)"))
	for seen, count := range map[string]int{"a few rows": 5, "many rows, none of them unread": 2000} {
		for name, change := range changes {
			write(t, db, query("test", "TRUNCATE notifications"))
			write(t, db, query("test", fill, 1, count, true))
			write(t, db, query("test", "ANALYZE notifications"))
			run := func(tx Tx, want int) error {
				changed, err := change(t.Context(), tx)
				assert.Equal(t, want, changed, name)
				return err
			}
			require.NoError(t, db.Write(t.Context(), func(tx Tx) error { return run(tx, 0) })) // This makes the plan.
			write(t, db, query("test", fill, user, user+500, false))

			read := rowsReadFrom(t, db, "notifications", func(tx Tx) error { return run(tx, 1) })

			assert.LessOrEqual(t, read, 2, "%s, after ANALYZE saw %s", name, seen)
		}
	}
}
