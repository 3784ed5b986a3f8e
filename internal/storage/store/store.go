// Package store holds all of Parley's SQL. Each statement is written once, for PostgreSQL and SQLite alike.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/jobs"
	"github.com/parley/parley/internal/lib/metrics"
)

// Options says which database to open.
type Options struct {
	// URL names a PostgreSQL database. Without it the store is a SQLite file in DataDir.
	URL     string
	DataDir string
	// Timeout ends a PostgreSQL statement or a stalled link. Zero, for imports and exports, waits forever.
	Timeout time.Duration
	// Upgrades lets it migrate a database of an earlier release, which stops that release's nodes. Only the server does.
	Upgrades bool
	// MustExist is for commands that would only seem to work on a new database.
	MustExist bool
	// asItIs refuses a database that would have to be created.
	asItIs bool
	// Pages says which addresses are one page.
	Pages domain.PageRule
	// ReadOnly is for commands that may use a standby. All others require a writable server.
	ReadOnly bool
	// Connections is the size of PostgreSQL's pool. Zero is the default.
	Connections int
	// Log hears of migrations, and of what is unwise about the database. Nil is slog's default.
	Log *slog.Logger
}

// Store is an open database. Its own Reader sees the latest commit with each statement.
type Store struct {
	Reader
	// Pages is the rule by which posts are stored and found by their address.
	Pages domain.PageRule

	reads, writes *sqlx.DB
	// writing has a slot for each connection that transactions may take, so that reads always have the others.
	writing chan struct{}
	// dataVersion is nil on PostgreSQL.
	dataVersion *dataVersion
	epoch       atomic.Int64
}

// Reader runs queries: on the pool, in a snapshot or in a transaction.
type Reader struct {
	conn    sqlx.ExtContext
	dialect *dialect
	metrics *metrics.Metrics
	charges bool
}

// Tx is a transaction that may write.
type Tx struct{ Reader }

// Open connects and migrates.
func Open(ctx context.Context, options Options, m *metrics.Metrics) (*Store, error) {
	options.Log = cmp.Or(options.Log, slog.Default())
	open := openPostgres
	if options.URL == "" {
		open = openSQLite
	}
	s, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	s.conn = s.reads
	s.metrics = m
	s.charges = true
	s.Pages = options.Pages
	s.writing = make(chan struct{}, max(1, s.writes.Stats().MaxOpenConnections/2))
	s.reads.MapperFunc(columnName)
	s.writes.MapperFunc(columnName)
	m.Registry.MustRegister(collectors.NewDBStatsCollector(s.reads.DB, "parley"))
	if err := s.enterEpoch(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("read the database's epoch: %w", err), s.Close())
	}
	return s, nil
}

// Writers returns how many transactions can write at once.
func (s *Store) Writers() int { return cap(s.writing) }

// Close closes every connection.
func (s *Store) Close() error {
	if s.dataVersion != nil {
		_ = s.dataVersion.conn.Close() // This only returns it to its pool.
	}
	return errors.Join(s.reads.Close(), s.writes.Close())
}

// Write runs change in a transaction. It runs it again after a conflict or errNotBegun, which store nothing, but never
// after a failed commit, which may have stored everything.
func (s *Store) Write(ctx context.Context, change func(Tx) error) error {
	const maxConflicts = 5
	conflicts, lostConnections := 0, 0
	retry := jobs.Retry{First: time.Millisecond, Longest: 16 * time.Millisecond, If: func(err error) bool {
		if errors.Is(err, errNotBegun) {
			// After a restart of the server, that can be every connection of the pool.
			lostConnections++
			return lostConnections <= s.writes.Stats().MaxOpenConnections
		}
		if errors.Is(err, errConflict) {
			conflicts++
			return conflicts <= maxConflicts
		}
		return errors.Is(err, errBusy)
	}}
	return retry.Do(ctx, func() error { return s.writeOnce(ctx, change) })
}

func (s *Store) writeOnce(ctx context.Context, change func(Tx) error) error {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return domain.Unavailable(ctx.Err())
	}
	return s.transact(ctx, s.writes, nil, func(r Reader) error {
		if err := r.requireVersion(ctx); err != nil {
			return err
		}
		return change(Tx{r})
	})
}

// Snapshot runs read on one unchanging view of the database.
func (s *Store) Snapshot(ctx context.Context, read func(Reader) error) error {
	return s.transact(ctx, s.reads, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, read)
}

func (s *Store) transact(ctx context.Context, db *sqlx.DB, options *sql.TxOptions, run func(Reader) error) error {
	tx, err := db.BeginTxx(ctx, options)
	if err != nil {
		return classify("begin", err)
	}
	defer tx.Rollback() //nolint:errcheck // It fails only after a commit or on a lost connection.
	if err := run(Reader{conn: tx, dialect: s.dialect, metrics: s.metrics}); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return domain.Unavailable(fmt.Errorf("commit: %w", err))
	}
	return nil
}

var wordBoundary = regexp.MustCompile(`([a-z])([A-Z])`)

// columnName maps a field such as AvatarURL to avatar_url, so that domain types need no tags.
func columnName(field string) string {
	return strings.ToLower(wordBoundary.ReplaceAllString(field, "${1}_${2}"))
}
