package store

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/lib/pq"
)

const (
	// maxPrepared bounds the statements that one connection keeps, of each of the two kinds below.
	maxPrepared = 256
	// replanAfter is how long a connection works before it plans again. A plan that was made for a small table must not be
	// kept until the next ANALYZE, which may be far off. Time is counted, not statements, so the slowest plans end soonest.
	replanAfter = 500 * time.Millisecond
)

// plannerSettings make PostgreSQL plan a prepared statement once, and follow indexes. Every statement of a request is written
// for an index. Left to its estimates, the planner would scan a table that is small today, and go on doing so as it grows.
var plannerSettings = map[string]string{
	"plan_cache_mode":  "force_generic_plan",
	"enable_seqscan":   "off",
	"enable_hashjoin":  "off",
	"enable_mergejoin": "off",
	"random_page_cost": "1",
}

type preparedStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// preparedSet is what a session has prepared. Behind a pooler it stays empty.
type preparedSet struct {
	statements map[string]preparedStatement
	// names are of those that were prepared in SQL, so that a message with several statements can name them.
	names map[string]string
	// worked is how long the connection has been out of the pool since it last dropped its plans.
	worked time.Duration
}

// prepare returns nil for a statement that is to be sent as it is.
func (s *session) prepare(ctx context.Context, query string) (preparedStatement, error) {
	if s.pooled {
		return nil, nil
	}
	known := s.prepared.statements
	if known[query] == nil && len(known) < maxPrepared {
		prepared, err := s.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		known[query] = prepared.(preparedStatement)
	}
	return known[query], nil
}

// ResetSession is called by database/sql before it uses a connection again.
func (s *session) ResetSession(ctx context.Context) error {
	s.takenAt = time.Now()
	if s.prepared.worked >= replanAfter && !s.pooled {
		s.prepared.worked = 0
		if _, err := s.pqConn.ExecContext(ctx, "DISCARD PLANS", nil); err != nil {
			return driver.ErrBadConn
		}
	}
	return s.pqConn.ResetSession(ctx)
}

// pipelined is the one argument of a query that stands for several, each with a set of results.
type pipelined []struct {
	text string
	args []any
}

func (s *session) CheckNamedValue(arg *driver.NamedValue) error {
	if _, ok := arg.Value.(pipelined); ok {
		return nil
	}
	return driver.ErrSkip
}

// queryPipelined quotes the values into the text, since a message with several statements can have no parameters.
func (s *session) queryPipelined(ctx context.Context, queries pipelined) (driver.Rows, error) {
	texts := make([]string, len(queries))
	for i, query := range queries {
		text := s.checked(query.text)
		name, err := s.prepareInSQL(ctx, text)
		if err != nil {
			return nil, err
		}
		literals := make([]string, len(query.args))
		for n, value := range query.args {
			literals[n] = literal(value)
		}
		switch {
		case name == "":
			texts[i] = replaceParameters(text, func(index int) string { return literals[index] })
		case len(literals) == 0:
			texts[i] = "EXECUTE " + name
		default:
			texts[i] = "EXECUTE " + name + "(" + strings.Join(literals, ", ") + ")"
		}
	}
	return s.queryAfterBegin(ctx, strings.Join(texts, "; "))
}

// prepareInSQL returns no name for a statement that is to be sent as it is.
func (s *session) prepareInSQL(ctx context.Context, query string) (name string, _ error) {
	if s.pooled {
		return "", nil
	}
	names := s.prepared.names
	if names[query] == "" && len(names) < maxPrepared {
		// The transaction's check comes first, since a database of another version may lack the query's columns.
		if err := s.sendBegin(ctx); err != nil {
			return "", err
		}
		name = "pipelined_" + strconv.Itoa(len(names))
		if _, err := s.pqConn.ExecContext(ctx, "PREPARE "+name+" AS "+query, nil); err != nil {
			s.broken = true // The name may be taken all the same.
			return "", err
		}
		names[query] = name
	}
	return names[query], nil
}

func literal(value driver.Value) string {
	switch value := value.(type) {
	case nil:
		return "NULL"
	case []byte:
		return pq.QuoteLiteral(fmt.Sprintf(`\x%x`, value))
	default:
		return pq.QuoteLiteral(fmt.Sprint(value))
	}
}
