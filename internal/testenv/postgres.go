package testenv

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"

	_ "github.com/lib/pq" // the "postgres" driver
)

// StartPostgres starts a private PostgreSQL. Its URL names an empty database, as a superuser.
func StartPostgres(options Options) (*Server, error) {
	return startPostgres(options, "initdb", "-U", "parley", "--auth=trust", "--encoding=UTF8", "--no-locale")
}

// StartStandby starts a PostgreSQL that follows a private one by streaming replication.
func StartStandby(primary *Server) (*Server, error) {
	options := Options{Args: []string{"-c", "wal_retrieve_retry_interval=100ms"}}
	return startPostgres(options, "pg_basebackup", "--dbname", primary.URL(), "--write-recovery-conf", "--checkpoint=fast",
		"--create-slot", "--slot=standby")
}

// startPostgres runs a server on the data folder that a tool makes.
func startPostgres(options Options, tool string, toolArgs ...string) (*Server, error) {
	program, err := Program("postgres")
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
	args := []string{"-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-k", "", "-c", "max_connections=400"}
	if !options.Durable {
		args = append(args, "-c", "fsync=off", "-c", "full_page_writes=off")
	}
	url := "postgres://parley@" + loopback(port) + "/postgres?sslmode=disable"
	return startServer(Spec{
		Program: program,
		Args:    append(args, options.Args...),
		User:    owner,
		Prepare: func(dir string) error { return makeCluster(dir, owner, tool, toolArgs) },
		Ready:   func(ctx context.Context, _ *Process) error { return execSQL(ctx, url, "SELECT 1") },
	}, port, url)
}

func makeCluster(dir string, owner *syscall.Credential, tool string, args []string) error {
	program, err := Program(tool)
	if err != nil {
		return err
	}
	cmd := exec.Command(program, append(args, "-D", "data", "--no-sync")...)
	cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: owner}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", tool, err, output)
	}
	return nil
}

// unprivileged returns the user to run PostgreSQL as, since it refuses root. Nil is the current user.
func unprivileged() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.ParseUint(nobody.Uid, 10, 32)
	gid, gidErr := strconv.ParseUint(nobody.Gid, 10, 32)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

func execSQL(ctx context.Context, url, statement string) error {
	db, err := sql.Open("postgres", url)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, statement)
	return errors.Join(err, db.Close())
}
