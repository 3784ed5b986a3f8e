package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net"
	"strconv"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	postgresPoolSize       = 12
	postgresConnectTimeout = 5 * time.Second
)

var postgresDialect = &dialect{
	now:              "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000000 AS BIGINT)",
	lockWrite:        " FOR NO KEY UPDATE",
	lockShared:       " FOR KEY SHARE",
	tryLockExclusive: " FOR UPDATE SKIP LOCKED",
}

func openPostgres(ctx context.Context, options Options) (*Store, error) {
	config, err := pq.NewConfig(options.URL)
	if err != nil {
		// The parser's error quotes the URL, password included.
		return nil, errors.New("DATABASE_URL is not valid: write it as postgres://user:password@host:5432/database?sslmode=disable")
	}
	config.BinaryParameters = true // One round trip for a statement with parameters, not two.
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = postgresConnectTimeout
	}
	if err := migratePostgres(ctx, config, options.MustExist); err != nil {
		return nil, err
	}
	db, err := postgresPool(config, options.Timeout)
	if err != nil {
		return nil, err
	}
	return &Store{Reader: Reader{dialect: postgresDialect}, reads: db, writes: db}, nil
}

// migratePostgres has a pool of its own, as a migration may outlast any timeout.
func migratePostgres(ctx context.Context, config pq.Config, mustExist bool) error {
	db, err := postgresPool(config, 0)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.PingContext(ctx); err != nil {
		return fmt.Errorf("connect to DATABASE_URL: %w", err)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	if err != nil {
		return err
	}
	return migrate(ctx, goose.DialectPostgres, db.DB, mustExist, goose.WithSessionLocker(locker))
}

func postgresPool(config pq.Config, timeout time.Duration) (*sqlx.DB, error) {
	if timeout > 0 {
		// A node that is cut off in mid-transaction must not hold its room's lock.
		milliseconds := strconv.FormatInt(timeout.Milliseconds(), 10)
		settings := map[string]string{"statement_timeout": milliseconds, "idle_in_transaction_session_timeout": milliseconds}
		maps.Copy(settings, config.Runtime)
		config.Runtime = settings
	}
	connector, err := pq.NewConnectorConfig(config)
	if err != nil {
		return nil, fmt.Errorf("DATABASE_URL: %w", err)
	}
	if timeout > 0 {
		connector.Dialer(&deadlineDialer{patience: timeout + time.Second})
	}
	db := sqlx.NewDb(sql.OpenDB(connector), "postgres")
	db.SetMaxOpenConns(postgresPoolSize)
	db.SetMaxIdleConns(postgresPoolSize)
	return db, nil
}

// deadlineDialer bounds the wait for each answer. On a stalled link pq ignores a context's deadline.
type deadlineDialer struct {
	patience time.Duration
}

func (d *deadlineDialer) Dial(network, address string) (net.Conn, error) {
	return d.DialTimeout(network, address, postgresConnectTimeout)
}

func (d *deadlineDialer) DialTimeout(network, address string, timeout time.Duration) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: timeout}).Dial(network, address)
	if err != nil {
		return nil, err
	}
	return &deadlineConn{Conn: conn, patience: d.patience}, nil
}

type deadlineConn struct {
	net.Conn
	patience time.Duration
}

func (c *deadlineConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.patience)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
