package store

import (
	"database/sql/driver"
	"fmt"

	"github.com/parley/parley/internal/domain"
)

// statement is constant SQL with its values, and a name for metrics and errors.
//
// The SQL is PostgreSQL's, with parameters from $1 on. No value is ever written into it, so each connection plans it
// once. A parameter has the type of its Go value, and may be used twice or not at all. These are translated for SQLite:
//
//	id = ANY($1), id <> ALL($1) and FROM unnest($1) AS name (column), where the value is a slice
//	FOR UPDATE and the other row locks, with or without SKIP LOCKED
//	GREATEST, LEAST and COLLATE "C"
//
// Both databases know now_microseconds(), the one clock that all nodes share.
//
// One plan serves all values. So spell out the condition of a partial index, and write two statements in place of
// one with a condition such as "$1 = 0 OR place = $1".
type statement struct {
	name, text string
	// rows are set by queryEach.
	rows rows
	args []any
	// isEmpty marks a statement that has no keys or rows to work on, and is not sent.
	isEmpty bool
}

// row is the values for one execution of a statement, and rows is those for several.
type (
	row  []any
	rows []row
)

// query is a statement that runs once.
func query(name, text string, args ...any) statement {
	return statement{name: name, text: text, args: args}
}

// queryAny is a statement about any of some keys, which it names with ANY($1). Without keys, it is not sent.
// They must be for the first column of an index: for a later one, the planner may read all under the first and filter it.
func queryAny[K any](name, text string, keys []K, args ...any) statement {
	return statement{name: name, text: text, args: append([]any{keys}, args...), isEmpty: len(keys) == 0}
}

// queryEach is a statement that runs once for each row. A row has the first parameters, and shared has those that follow.
// The results come row by row, and from one snapshot.
//
// PostgreSQL gets it as one statement, with an array for each column. So an INSERT cannot update the same key twice,
// its ON CONFLICT clause cannot use a row's parameters, and only a SELECT may begin with WITH. Each condition of an UPDATE
// or a DELETE should use a row's parameter. If one without was false for all rows at the last ANALYZE, the planner may read the whole table.
//
// A row's first value may be a slice of keys, which a plain look-up names with = ANY($1). That means the same as a row
// for each key, and costs SQLite a third as much, since it does not start the statement anew for each.
func queryEach(name, text string, each rows, shared ...any) statement {
	return statement{name: name, text: text, rows: each, args: shared, isEmpty: len(each) == 0}
}

// width returns how many of the parameters come from each row.
func (s statement) width() int {
	if len(s.rows) == 0 {
		return 0
	}
	return len(s.rows[0])
}

func rowsOf[T any](items []T, toRow func(T) row) rows { return domain.Map(items, toRow) }

// keysUnder returns keys of two columns that have the same first one.
func keysUnder[T ~int64](first any, seconds []T) rows {
	return rowsOf(domain.Distinct(seconds), func(second T) row { return row{first, second} })
}

func messageKey(id domain.MessageID) row { return row{id.Place, id.Number} }

func messageKeys(ids []domain.MessageID) rows { return rowsOf(ids, messageKey) }

// plain turns a value into one of the few types that drivers know.
func plain(value any) driver.Value {
	converted, err := driver.DefaultParameterConverter.ConvertValue(value)
	if err != nil {
		panic(fmt.Sprintf("a statement cannot take a %T, unless it is a list in ANY(): %v", value, err))
	}
	return converted
}
