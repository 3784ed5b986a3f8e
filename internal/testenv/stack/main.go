// Command stack runs a program with DATABASE_URL and REDIS_URL set to private, temporary servers.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/parley/parley/internal/testenv"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "stack:", err)
		os.Exit(1)
	}
}

func run(command []string) (err error) {
	if len(command) == 0 {
		return errors.New("name a program to run, such as: stack ./parley serve --demo")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	postgres, err := testenv.StartPostgres(testenv.Options{Durable: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, postgres.Close()) }()
	redis, err := testenv.StartRedis(testenv.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, redis.Close()) }()

	servers := []string{"DATABASE_URL=" + postgres.URL(), "REDIS_URL=" + redis.URL()}
	fmt.Fprintf(os.Stderr, "%s\n%s\n", servers[0], servers[1])
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	// The last value of a variable wins, so a secret that is already set is kept.
	cmd.Env = append([]string{"PARLEY_JWT_SECRET=" + rand.Text() + rand.Text()}, append(os.Environ(), servers...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if err := cmd.Run(); ctx.Err() == nil {
		return err
	}
	return nil
}
