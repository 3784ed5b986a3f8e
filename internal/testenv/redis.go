package testenv

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"

	"github.com/redis/go-redis/v9"
)

// StartRedis starts a private Redis.
func StartRedis(options Options) (*Server, error) {
	program, err := Program("redis-server")
	if err != nil {
		return nil, err
	}
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	args := []string{"--bind", "127.0.0.1", "--port", strconv.Itoa(port), "--save", ""}
	if options.Durable {
		args = append(args, "--appendonly", "yes", "--appendfsync", "always")
	}
	url := "redis://" + loopback(port)
	return startServer(Spec{
		Program: program,
		Args:    append(args, options.Args...),
		Ready:   func(ctx context.Context, _ *Process) error { return pingRedis(ctx, url) },
	}, port, url)
}

func pingRedis(ctx context.Context, url string) error {
	options, err := redis.ParseURL(url)
	if err != nil {
		return err
	}
	// The client would log and retry a refused connection, which is ordinary while Redis starts.
	if err := Listening(ctx, options.Addr); err != nil {
		return fmt.Errorf("reach Redis: %w", err)
	}
	client := redis.NewClient(options)
	return errors.Join(client.Ping(ctx).Err(), client.Close())
}

// Listening returns nil if a TCP address accepts connections.
func Listening(ctx context.Context, addr string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return err
	}
	return conn.Close()
}
