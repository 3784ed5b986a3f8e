package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
)

const (
	sqliteFile     = "parley.db"
	sqliteReaders  = 8
	sqliteSettings = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)" +
		"&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)"
	// The writer keeps 4 MB of pages. It lets the log grow to 16 MB, since a checkpoint copies a page once however often it changed.
	sqliteWriterSettings = "&_pragma=cache_size(-4000)&_pragma=wal_autocheckpoint(4000)"
	// A reader keeps 1 MB, for which the driver's allocator takes 2. Every commit empties it, and the system's cache is behind it.
	sqliteReaderSettings = "&_pragma=cache_size(-1000)"
)

func openSQLite(ctx context.Context, options Options) (*Store, error) {
	path := filepath.Join(options.DataDir, sqliteFile)
	switch _, err := os.Stat(path); {
	case errors.Is(err, os.ErrNotExist) && options.asItIs:
		return nil, errNoData
	case err != nil && options.MustExist:
		return nil, fmt.Errorf("there is no database: set DATABASE_URL or PARLEY_DATA_DIR: %w", err)
	}
	if err := os.MkdirAll(options.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("create PARLEY_DATA_DIR: %w", err)
	}
	s, err := connectSQLite(ctx, (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+sqliteSettings, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func connectSQLite(ctx context.Context, source string, options Options) (*Store, error) {
	writes, err := sqlitePool(source+sqliteWriterSettings, 1)
	if err != nil {
		return nil, err
	}
	if err := migrateSQLite(ctx, writes.DB, options); err != nil {
		return nil, errors.Join(err, writes.Close())
	}
	reads, err := sqlitePool(source+sqliteReaderSettings, sqliteReaders+1) // One more is for the data version.
	if err != nil {
		return nil, errors.Join(err, writes.Close())
	}
	conn, err := reads.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, reads.Close(), writes.Close())
	}
	return &Store{Reader: Reader{dialect: sqliteDialect}, reads: reads, writes: writes, dataVersion: &dataVersion{conn: conn}}, nil
}

func sqlitePool(source string, size int) (*sqlx.DB, error) {
	connector, err := sqlite.NewConnector("file:" + source)
	if err != nil {
		return nil, err
	}
	db := sqlx.NewDb(sql.OpenDB(sqliteConnector{connector}), "sqlite")
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db, nil
}
