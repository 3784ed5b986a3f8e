package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
)

// errNotBegun marks a transaction that found its connection dead or unfit with its first message, and so stored nothing.
// Another connection may do.
var errNotBegun = errors.New("the transaction could not begin")

// BeginTx takes a read-only transaction for a snapshot. Unlike pq's, it never overrides a server's read-only default.
// Any other transaction begins with its first statement. If that is a pipeline, the two share a round trip.
func (s *session) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	setup, err := s.setupWithCheck(ctx)
	if err != nil {
		return nil, s.dropIfUnfit(err)
	}
	s.inTransaction = true
	s.unsentBegin = "BEGIN" + setup
	if options.ReadOnly {
		s.unsentBegin = "BEGIN ISOLATION LEVEL REPEATABLE READ" + setup + "; SET TRANSACTION READ ONLY"
	}
	if options.ReadOnly || s.readOnly {
		return s, s.sendBegin(ctx)
	}
	return s, nil
}

// setupWithCheck adds to the setup a query that fails on a demoted server, and in an epoch that is over.
func (s *session) setupWithCheck(ctx context.Context) (string, error) {
	if s.readOnly {
		return s.setup, nil
	}
	check := requireEpoch + " WHERE " + requireWritable
	name, err := s.prepareInSQL(ctx, check)
	if name == "" {
		return s.setup + "; " + check, err
	}
	return s.setup + "; EXECUTE " + name, nil
}

// sendBegin does nothing unless a transaction has yet to begin.
func (s *session) sendBegin(ctx context.Context) error {
	begin := s.unsentBegin
	if begin == "" {
		return nil
	}
	s.unsentBegin = ""
	_, err := s.pqConn.ExecContext(ctx, begin, nil)
	return s.checkBegun(err)
}

// queryAfterBegin sends queries without parameters, behind the BEGIN if that is unsent.
func (s *session) queryAfterBegin(ctx context.Context, queries string) (driver.Rows, error) {
	begin := s.unsentBegin
	if begin == "" {
		return s.pqConn.QueryContext(ctx, queries, nil)
	}
	s.unsentBegin = ""
	rows, err := s.pqConn.QueryContext(ctx, begin+"; "+queries, nil)
	if err != nil {
		return nil, s.checkBegun(err)
	}
	// The first set of results is that of the check.
	if err := skipResultSet(rows); err != nil {
		return nil, errors.Join(err, rows.Close())
	}
	return rows, nil
}

func skipResultSet(rows driver.Rows) error {
	for {
		err := rows.Next(nil)
		if errors.Is(err, io.EOF) {
			return rows.(driver.RowsNextResultSet).NextResultSet()
		}
		if err != nil {
			return err
		}
	}
}

func (s *session) checkBegun(err error) error {
	if err == nil {
		return nil
	}
	s.broken = true // It may be in an aborted transaction.
	err = s.dropIfUnfit(err)
	if errors.Is(err, driver.ErrBadConn) {
		return fmt.Errorf("%w: %w", errNotBegun, err)
	}
	return err
}

// PrepareContext is also how database/sql starts a COPY.
func (s *session) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if err := s.sendBegin(ctx); err != nil {
		return nil, err
	}
	return s.pqConn.PrepareContext(ctx, query)
}

func (s *session) Commit() error { return s.end(s.pqConn.Commit) }

func (s *session) Rollback() error { return s.end(s.pqConn.Rollback) }

// end sends nothing for a transaction that has run no statement.
func (s *session) end(send func() error) error {
	s.inTransaction = false
	if s.unsentBegin != "" {
		s.unsentBegin = ""
		return nil
	}
	return send()
}
