package api

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A database is a site's own, for the few tests that must see behind the API or put something in a server's way.
type database struct {
	*sql.DB
	tablesQuery string
}

func (s *site) database(t *testing.T) database {
	t.Helper()
	driver, url, tables := "postgres", s.config.DatabaseURL, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
	if url == "" {
		driver, tables = "sqlite", "SELECT name FROM sqlite_schema WHERE type = 'table'"
		url = "file:" + filepath.Join(s.config.DataDir, "parley.db") + "?_busy_timeout=45000"
	}
	db, err := sql.Open(driver, url)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return database{db, tables}
}

func (db database) run(t *testing.T, statement string) {
	t.Helper()
	_, err := db.ExecContext(t.Context(), statement)
	require.NoError(t, err)
}

// rows returns each row of a query as text.
func (db database) rows(t *testing.T, query string) []string {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	require.NoError(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	require.NoError(t, err)
	var all []string
	for rows.Next() {
		values := make([]sql.NullString, len(columns))
		require.NoError(t, rows.Scan(times(len(values), func(i int) any { return &values[i] })...))
		all = append(all, strings.Join(times(len(values), func(i int) string { return values[i].String }), " "))
	}
	require.NoError(t, rows.Err())
	return all
}

// contents is every row of every table, as text.
func (db database) contents(t *testing.T) string {
	t.Helper()
	tables := db.rows(t, db.tablesQuery)
	return fmt.Sprint(times(len(tables), func(i int) []string { return db.rows(t, "SELECT * FROM "+tables[i]) }))
}
