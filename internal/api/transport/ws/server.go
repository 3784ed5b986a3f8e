// Package ws serves GraphQL over websockets, in both subprotocols.
package ws

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/parley/parley/internal/api/engine"
	"github.com/parley/parley/internal/api/transport/quota"
	"github.com/parley/parley/internal/core/presence"
	"github.com/parley/parley/internal/identity/signin"
	"github.com/parley/parley/internal/lib/jobs"
	"github.com/parley/parley/internal/lib/metrics"
	"github.com/parley/parley/internal/lib/scope"
)

// Config is what a Server is made of.
type Config struct {
	Engine      *engine.Engine
	Sessions    *signin.Sessions
	Presence    *presence.Tracker
	Connections *quota.Connections
	Sending     *quota.Sending
	Metrics     *metrics.Metrics
	Log         *slog.Logger
	Proxies     *scope.Proxies
	// SocketTimeout bounds the wait for connection_init and for each write, and is the period of pings.
	SocketTimeout time.Duration
}

// Server holds the open sockets, and keeps time for them: they have no timers of their own.
type Server struct {
	Config

	mu      sync.Mutex
	sockets map[*socket]struct{}
}

// New returns a Server whose Job must be run.
func New(config Config) *Server { return &Server{Config: config, sockets: map[*socket]struct{}{}} }

// Job pings the sockets, and closes those whose time is up.
func (s *Server) Job() jobs.Job {
	interval := min(time.Second, s.SocketTimeout/4)
	return jobs.Job{Name: "check the sockets", Every: interval, Run: func(context.Context) error {
		now := time.Now()
		for _, open := range s.all() {
			open.check(now)
		}
		return nil
	}}
}

// Restart closes each socket once its requests are answered, in the way that makes its client resume elsewhere.
func (s *Server) Restart() {
	for _, open := range s.all() {
		go open.restart()
	}
}

// Drop ends every socket at once.
func (s *Server) Drop() {
	for _, open := range s.all() {
		open.wire.drop()
	}
}

func (s *Server) add(opened *socket) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sockets[opened] = struct{}{}
	if s.Connections.IsClosing() {
		go opened.restart()
	}
}

func (s *Server) remove(closed *socket) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sockets, closed)
}

func (s *Server) all() []*socket {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.AppendSeq(make([]*socket, 0, len(s.sockets)), maps.Keys(s.sockets))
}
