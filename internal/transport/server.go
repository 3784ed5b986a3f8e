// Package transport serves GraphQL over HTTP, server-sent events and websockets, on gqlgen's executor.
// It holds every client to the limits, and lets a crowd that asks the same thing share one answer.
package transport

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/rs/cors"
	"go.opentelemetry.io/otel/trace"

	"github.com/parley/parley/internal/auth"
	"github.com/parley/parley/internal/feed"
	"github.com/parley/parley/internal/metrics"
	"github.com/parley/parley/internal/panics"
	"github.com/parley/parley/internal/presence"
	"github.com/parley/parley/internal/service"
)

// Config is what a Server is made of.
type Config struct {
	Schema   graphql.ExecutableSchema
	Service  *service.Service
	Verifier *auth.Verifier
	Metrics  *metrics.Metrics
	Log      *slog.Logger
	// Tracer is nil while tracing is off.
	Tracer trace.Tracer

	AllowedOrigins []string
	RequestTimeout time.Duration
	// SocketTimeout bounds the wait for connection_init and for each write, and is the period of pings.
	SocketTimeout  time.Duration
	OnlineTimeout  time.Duration
	MaxConnections int
}

// Server is the handler of /graphql.
type Server struct {
	config      Config
	deadlines   *deadlines
	engine      *engine
	sessions    *sessions
	sharing     *sharing
	feeds       *feed.Feeds
	connections *connections
	sending     *sending
	presence    *presence.Tracker
	// cors is nil if only the server's own origin is allowed.
	cors *cors.Cors
}

// New returns a Server that must be run.
func New(config Config) *Server {
	s := &Server{
		config:      config,
		deadlines:   &deadlines{timeout: config.RequestTimeout},
		engine:      newEngine(config),
		sessions:    newSessions(config),
		sharing:     newSharing(config),
		connections: newConnections(config),
		sending:     &sending{drops: map[*answer]map[*func()]struct{}{}},
		presence:    config.Service.Presence(),
	}
	s.feeds = feed.New(config.RequestTimeout, s.engine.budgets)
	if len(config.AllowedOrigins) > 0 {
		s.cors = cors.New(cors.Options{
			AllowedOrigins: config.AllowedOrigins, AllowedHeaders: []string{"*"}, ExposedHeaders: []string{"Retry-After"},
			MaxAge: int((2 * time.Hour).Seconds()),
		})
	}
	return s
}

// Run watches over the open sockets until ctx ends, and then frees the caches.
func (s *Server) Run(ctx context.Context) {
	panics.Restart(ctx, s.config.Log, "the sweep of sockets", func(ctx context.Context) {
		s.connections.sweep(ctx, min(time.Second, s.config.SocketTimeout/4, s.config.OnlineTimeout/3))
	})
	s.feeds.Close()
	s.engine.documents.close()
	s.sessions.byToken.StopAllGoroutines()
	s.sharing.slots.StopAllGoroutines()
}

// Shutdown ends every subscription in the way that makes its client resume elsewhere, and waits
// until ctx ends for the sockets' requests in flight.
func (s *Server) Shutdown(ctx context.Context) { s.connections.shutdown(ctx) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodGet && strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		s.upgrade(w, r)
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
