// Package transport serves GraphQL over HTTP and server-sent events, and passes websockets on to package ws.
package transport

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rs/cors"

	"github.com/parley/parley/internal/api/answer"
	"github.com/parley/parley/internal/api/engine"
	"github.com/parley/parley/internal/api/transport/quota"
	"github.com/parley/parley/internal/api/transport/ws"
	"github.com/parley/parley/internal/core/presence"
	"github.com/parley/parley/internal/identity/signin"
	"github.com/parley/parley/internal/lib/jobs"
	"github.com/parley/parley/internal/lib/metrics"
	"github.com/parley/parley/internal/lib/scope"
)

// Config is what a Server is made of.
type Config struct {
	Engine   *engine.Engine
	Sessions *signin.Sessions
	Presence *presence.Tracker
	Metrics  *metrics.Metrics
	Log      *slog.Logger
	// Traces says that requests continue their callers' traces.
	Traces bool

	AllowedOrigins []string
	Proxies        *scope.Proxies
	// SocketTimeout bounds each write to a lasting connection, and is the period of its pings.
	SocketTimeout  time.Duration
	MaxConnections int
}

// Server is the handler of /graphql.
type Server struct {
	config      Config
	engine      *engine.Engine
	connections *quota.Connections
	sending     *quota.Sending
	sockets     *ws.Server
	// cors is nil if only the server's own origin is allowed.
	cors *cors.Cors
}

// New returns a Server whose Jobs must be run.
func New(config Config) *Server {
	s := &Server{
		config: config, engine: config.Engine,
		connections: quota.NewConnections(config.MaxConnections, config.Metrics.Connections), sending: quota.NewSending(),
	}
	s.sockets = ws.New(ws.Config{
		Engine: config.Engine, Sessions: config.Sessions, Presence: config.Presence, Connections: s.connections, Sending: s.sending,
		Metrics: config.Metrics, Log: config.Log, SocketTimeout: config.SocketTimeout, Proxies: config.Proxies,
	})
	if len(config.AllowedOrigins) > 0 {
		s.cors = cors.New(cors.Options{
			AllowedOrigins: config.AllowedOrigins, AllowedHeaders: []string{"*"}, ExposedHeaders: []string{"Date", "ETag", "Retry-After"},
			MaxAge: int((2 * time.Hour).Seconds()),
		})
	}
	return s
}

// Jobs watch over the open sockets and the engine's memory.
func (s *Server) Jobs() []jobs.Job { return []jobs.Job{s.sockets.Job(), s.engine.Job()} }

// TrackSending lets an answer of another route share the bound on the memory of those that wait for their readers.
func (s *Server) TrackSending(body []byte, drop func()) (done func()) {
	return s.sending.Track(&answer.Text{Bytes: body}, drop)
}

// Shutdown ends every subscription in the way that makes its client resume elsewhere, and waits
// until ctx ends for the sockets' requests in flight.
func (s *Server) Shutdown(ctx context.Context) {
	ended := s.connections.Close()
	s.sockets.Restart()
	select {
	case <-ended:
	case <-ctx.Done():
		s.sockets.Drop()
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isUpgrade := r.Method == http.MethodGet && strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
	switch {
	case isUpgrade && s.allowsOrigin(r):
		s.sockets.ServeHTTP(w, r)
	case isUpgrade:
		http.Error(w, "this origin is not in PARLEY_ALLOWED_ORIGINS", http.StatusForbidden)
	case s.cors != nil:
		s.cors.ServeHTTP(w, r, s.serveRequest)
	default:
		s.serveRequest(w, r)
	}
}

// allowsOrigin is for websockets, which browsers open across origins without asking.
func (s *Server) allowsOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	address, err := url.Parse(origin)
	return origin == "" || err == nil && strings.EqualFold(address.Host, r.Host) || s.cors != nil && s.cors.OriginAllowed(r)
}
