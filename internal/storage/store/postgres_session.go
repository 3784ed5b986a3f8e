package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/lib/pq"
)

const (
	readOnlyMessage = "the server is a standby or read-only"
	// requireWritable is a condition that holds on a writable server, and elsewhere fails its statement.
	// Plain SQL cannot raise an error, so it casts the message to a number.
	requireWritable = "CAST(CASE current_setting('transaction_read_only') WHEN 'on' THEN '" + readOnlyMessage + "' END AS INTEGER) IS NULL"
)

var errReadOnly = errors.New(readOnlyMessage)

// pqConn is what database/sql uses of pq's connection, which is also its own transaction.
type pqConn interface {
	driver.Conn
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.SessionResetter
	driver.Validator
	driver.Tx
}

// session is a connection that never reads from a demoted server. A server can turn read-only under an open
// connection, and a pooler can move one to a standby, so each transaction and each query outside one checks,
// within its own round trip. After a failed check database/sql drops the connection and tries another.
type session struct {
	pqConn
	// pooled says that other clients use the server's session between our transactions, so nothing may be left in it.
	pooled bool
	// readOnly says that any server will do.
	readOnly bool
	// setup follows every BEGIN.
	setup         string
	inTransaction bool
	// unsentBegin is set until a transaction runs its first statement.
	unsentBegin string
	prepared    preparedSet
	// takenAt is when the connection last left the pool.
	takenAt time.Time
	broken  bool
}

// A pooler refuses startup parameters, drops them, or replays them with SET. Only a direct client is their source.
const inspectSession = `SELECT source <> 'client', current_setting('transaction_read_only') = 'on'
	FROM pg_settings WHERE name = 'idle_in_transaction_session_timeout'`

func newSession(ctx context.Context, conn pqConn, settings map[string]string, readOnly bool) (*session, error) {
	rows, err := conn.QueryContext(ctx, inspectSession, nil)
	if err != nil {
		return nil, err
	}
	answer := make([]driver.Value, 2)
	if err := errors.Join(rows.Next(answer), rows.Close()); err != nil {
		return nil, err
	}
	pooled, demoted := answer[0].(bool), answer[1].(bool)
	if demoted && !readOnly {
		return nil, errReadOnly
	}
	s := &session{pqConn: conn, pooled: pooled, readOnly: readOnly, takenAt: time.Now()}
	s.prepared = preparedSet{statements: map[string]preparedStatement{}, names: map[string]string{}}
	if pooled {
		for name, value := range settings {
			s.setup += "; SET LOCAL " + name + " = " + pq.QuoteLiteral(value)
		}
	}
	return s, nil
}

func (s *session) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if queries, ok := onlyArgument[pipelined](args); ok {
		rows, err := s.queryPipelined(ctx, queries)
		return rows, s.dropIfUnfit(err)
	}
	if err := s.sendBegin(ctx); err != nil {
		return nil, err
	}
	query = s.checked(query)
	var rows driver.Rows
	prepared, err := s.prepare(ctx, query)
	if prepared != nil {
		rows, err = prepared.QueryContext(ctx, args)
	} else if err == nil {
		rows, err = s.pqConn.QueryContext(ctx, query, args)
	}
	return rows, s.dropIfUnfit(err)
}

// checked makes a query fail on a demoted server, unless its transaction has checked that.
func (s *session) checked(query string) string {
	if s.inTransaction || s.readOnly {
		return query
	}
	// PostgreSQL tests the condition once, and leaves the subquery's plan and order alone.
	return "SELECT * FROM (" + query + ") AS checked WHERE " + requireWritable
}

func (s *session) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if err := s.sendBegin(ctx); err != nil {
		return nil, err
	}
	if len(args) == 0 {
		return s.pqConn.ExecContext(ctx, query, nil) // It may be several commands, which cannot be prepared.
	}
	prepared, err := s.prepare(ctx, query)
	switch {
	case err != nil:
		return nil, err
	case prepared != nil:
		return prepared.ExecContext(ctx, args)
	}
	return s.pqConn.ExecContext(ctx, query, args)
}

// IsValid is called by database/sql as the connection goes back to the pool.
func (s *session) IsValid() bool {
	s.prepared.worked += time.Since(s.takenAt)
	return !s.broken && s.pqConn.IsValid()
}

// dropIfUnfit has database/sql try another connection if the server is demoted, or the epoch is over.
func (s *session) dropIfUnfit(err error) error {
	switch {
	case raised(err, readOnlyMessage):
		return fmt.Errorf("%w: %w", errReadOnly, driver.ErrBadConn)
	case raised(err, epochIsOver):
		return fmt.Errorf("%s: %w", epochIsOver, driver.ErrBadConn)
	}
	return err
}
