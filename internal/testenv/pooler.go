package testenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// The default wait after a failed login, 15 seconds, would only slow the tests that restart PostgreSQL.
const poolerConfig = `[databases]
* = host=%s port=%s

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = trust
auth_file = users.txt
pool_mode = transaction
server_login_retry = 0.1
log_connections = 0
log_disconnections = 0
%s
`

// StartPooler starts a PgBouncer in transaction mode in front of a database, with more lines for its configuration.
// Its URL names the same database.
func StartPooler(databaseURL string, settings ...string) (*Server, error) {
	program, err := Program("pgbouncer")
	if err != nil {
		return nil, err
	}
	owner, err := unprivileged()
	if err != nil {
		return nil, err
	}
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	database, err := url.Parse(databaseURL)
	if err != nil {
		return nil, err
	}
	password, _ := database.User.Password()
	users := fmt.Sprintf("%q %q\n", database.User.Username(), password)
	config := fmt.Sprintf(poolerConfig, database.Hostname(), cmp.Or(database.Port(), "5432"), port, strings.Join(settings, "\n"))
	database.Host, database.RawQuery = loopback(port), "sslmode=disable"
	return startServer(Spec{
		Program: program,
		Args:    []string{"pgbouncer.ini"},
		User:    owner,
		Prepare: func(dir string) error {
			return errors.Join(
				os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(config), 0o644),
				os.WriteFile(filepath.Join(dir, "users.txt"), []byte(users), 0o644))
		},
		Ready: func(ctx context.Context, _ *Process) error { return Listening(ctx, loopback(port)) },
	}, port, database.String())
}
