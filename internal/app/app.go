// Package app wires Parley's parts into a server that the command, or a test, can start and close.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

	"github.com/parley/parley/graph"
	"github.com/parley/parley/internal/api/answer"
	"github.com/parley/parley/internal/api/engine"
	"github.com/parley/parley/internal/api/transport"
	"github.com/parley/parley/internal/core/service"
	"github.com/parley/parley/internal/identity/signin"
	"github.com/parley/parley/internal/identity/token"
	"github.com/parley/parley/internal/integration/courier"
	"github.com/parley/parley/internal/integration/mail"
	"github.com/parley/parley/internal/lib/metrics"
	"github.com/parley/parley/internal/lib/scope"
	"github.com/parley/parley/internal/storage/cache"
	"github.com/parley/parley/internal/storage/store"
	"github.com/parley/parley/resolvers"
)

const (
	idleTimeout = 2 * time.Minute
	// spareConnections are for plain requests on a node whose sockets are all taken.
	spareConnections = 10_000
	maxHeaderSize    = 320 << 10
)

// App is a running server.
type App struct {
	config   Config
	log      *slog.Logger
	metrics  *metrics.Metrics
	tokens   token.Config
	proxies  *scope.Proxies
	db       *store.Store
	verifier *token.Verifier
	service  *service.Service
	signIn   *signin.Service
	// mailer is nil if the site sends no mail.
	mailer  *mail.Mailer
	courier *courier.Courier
	graphql *transport.Server
	url     string

	// lifetime is the context of the jobs.
	lifetime context.Context
	running  sync.WaitGroup
	draining atomic.Bool
	// closers undo the steps of Start, and are run last first.
	closers []func() error
	closed  sync.Once
}

// Start returns once the server answers. ctx bounds only the start.
func Start(ctx context.Context, config Config, log *slog.Logger) (*App, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	proxies, _ := parseNetworks(config.TrustedProxies) // It was just checked.
	a := &App{config: config, log: log, metrics: metrics.New(), proxies: scope.NewProxies(proxies, log)}
	if err := a.start(ctx); err != nil {
		a.config.DrainDelay = 0
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// URL is where the server can be reached from this machine.
func (a *App) URL() string { return a.url }

// Close fails /readyz, finishes the requests in flight, sends subscribers to other nodes, and frees everything.
func (a *App) Close() (err error) {
	a.closed.Do(func() {
		a.draining.Store(true)
		time.Sleep(a.config.DrainDelay)
		for _, closer := range slices.Backward(a.closers) {
			err = errors.Join(err, closer())
		}
	})
	return err
}

func (a *App) onClose(closer func() error) { a.closers = append(a.closers, closer) }

func (a *App) start(ctx context.Context) (err error) {
	a.tokens, err = a.config.Auth(a.config.Storage)
	if err != nil {
		return err
	}
	redis, err := cache.Open(a.config.RedisURL, a.metrics, a.log)
	if err != nil {
		return err
	}
	a.onClose(redis.Close)
	a.db, err = a.config.OpenStore(ctx, store.Options{Upgrades: true, Timeout: a.config.RequestTimeout, Log: a.log}, a.metrics)
	if err != nil {
		return err
	}
	a.onClose(a.db.Close)
	if err := a.db.ApplyPageRule(ctx); err != nil {
		return err
	}
	if err := a.startService(ctx, redis); err != nil {
		return err
	}
	if err := a.startSignIn(ctx); err != nil {
		return err
	}
	a.startCourier()
	if err := a.addReaders(ctx); err != nil {
		return err
	}
	if err := a.startGraphQL(ctx); err != nil {
		return err
	}
	a.startJobs()
	routes := a.routes()
	if a.config.Demo {
		if err := a.startDemo(ctx, routes); err != nil {
			return err
		}
	}
	if a.config.MetricsAddr != "" {
		if _, err := a.listen("PARLEY_METRICS_ADDR", a.config.MetricsAddr, &http.Server{Handler: a.privateRoutes()}, func(context.Context) {}); err != nil {
			return err
		}
	}
	public := &http.Server{Handler: routes, ReadTimeout: a.config.RequestTimeout, WriteTimeout: a.config.RequestTimeout + a.config.SocketTimeout}
	a.url, err = a.listen("PARLEY_ADDR", a.config.Addr, public, a.graphql.Shutdown)
	return err
}

func (a *App) startService(ctx context.Context, redis *cache.Cache) error {
	c := a.config
	if len(c.SignIn) > 0 { // Anyone can then become a member.
		c.PostsBy = cmp.Or(c.PostsBy, "admin")
		c.RoomsBy = cmp.Or(c.RoomsBy, "admin")
	}
	backend := c.forService(a.metrics)
	if c.AkismetKey != "" {
		backend.Checks = append(backend.Checks, a.startAkismet())
	}
	placeURLs, _ := c.placeURLs() // The settings have been checked.
	imagesConfig, _ := c.imagesConfig()
	if c.PublicURL != "" {
		secret, err := a.signInSecret(ctx)
		if err != nil {
			return fmt.Errorf("keep a secret for the addresses of images: %w", err)
		}
		imagesConfig.Signer = token.Secret(secret)
	}
	lifetime, stop := context.WithCancel(context.WithoutCancel(ctx))
	a.lifetime = lifetime
	a.service = service.New(lifetime, service.Config{
		PostKeyPrefixes:   c.PostKeyPrefixes,
		PageOwner:         c.PageOwner,
		ReminderURLs:      c.reminderURLs(),
		PlaceURLs:         placeURLs,
		ReactionNames:     c.reactionNames(),
		WritesPerMinute:   c.WritesPerMinute,
		CacheWindow:       c.CacheWindow,
		OnlineTimeout:     c.OnlineTimeout,
		EventRetention:    c.EventRetention,
		ReminderRetention: c.ReminderRetention,
		RemovalRetention:  c.RemovalRetention,
		ReadReceipts:      c.ReadReceipts,
		Images:            imagesConfig,
		Timeout:           c.RequestTimeout,
		Backend:           backend,
	}, a.db, redis, a.metrics, a.log)
	a.onClose(func() error {
		stop()
		a.running.Wait()
		a.service.Close()
		return nil
	})
	return nil
}

// addReaders gives the change log the readers that tell other systems of its changes.
func (a *App) addReaders(ctx context.Context) error {
	readers := append(a.config.readers(a.db, a.metrics, a.log), a.courier.Readers()...)
	if err := a.service.AddReaders(ctx, readers...); err != nil {
		return fmt.Errorf("start the change log: %w", err)
	}
	return nil
}

func (a *App) startGraphQL(ctx context.Context) error {
	tracer, err := a.startTracing(ctx)
	if err != nil {
		return err
	}
	a.verifier, err = token.NewVerifier(a.lifetime, a.tokens, a.log)
	if err != nil {
		return err
	}
	c := a.config
	filler := answer.NewFiller(a.db, c.RequestTimeout)
	sessions := signin.NewSessions(a.verifier, a.signIn, a.service)
	newExecutor := graph.NewExecutor
	if c.NewExecutor != nil {
		newExecutor = c.NewExecutor
	}
	executions := engine.New(engine.Config{
		Executor: newExecutor(resolvers.New(a.service, a.signIn)), Heads: a.service.Heads, Hub: a.service.Hub, Filler: filler,
		Metrics: a.metrics, Log: a.log, Tracer: tracer, Timeout: c.RequestTimeout,
	})
	a.onClose(func() error {
		executions.Close()
		sessions.Close()
		filler.Close()
		return nil
	})
	a.graphql = transport.New(transport.Config{
		Engine: executions, Sessions: sessions, Presence: a.service.Presence, Metrics: a.metrics, Log: a.log, Traces: tracer != nil,
		Proxies: a.proxies, AllowedOrigins: c.AllowedOrigins, SocketTimeout: c.SocketTimeout, MaxConnections: c.MaxConnections,
	})
	return nil
}

// listen serves until Close, which also calls shutdown for the connections that the server has let go of.
func (a *App) listen(setting, addr string, server *http.Server, shutdown func(context.Context)) (url string, _ error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return "", fmt.Errorf("%w: choose another address with %s", err, setting)
	}
	server.ReadHeaderTimeout = a.config.RequestTimeout
	server.IdleTimeout = idleTimeout
	server.MaxHeaderBytes = maxHeaderSize
	server.ErrorLog = slog.NewLogLogger(a.log.Handler(), slog.LevelWarn)
	listener = transport.Cork(server, netutil.LimitListener(listener, a.config.MaxConnections+spareConnections))
	a.running.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			a.log.Error("the server stopped listening", "setting", setting, "error", err)
		}
	})
	a.onClose(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), a.config.RequestTimeout+time.Second)
		defer cancel()
		var others sync.WaitGroup
		defer others.Wait()
		others.Go(func() { shutdown(ctx) })
		if server.Shutdown(ctx) != nil {
			return server.Close()
		}
		return nil
	})
	return urlOf(listener.Addr().(*net.TCPAddr)), nil
}

func urlOf(addr *net.TCPAddr) string {
	if addr.IP.IsUnspecified() {
		return fmt.Sprintf("http://127.0.0.1:%d", addr.Port)
	}
	return "http://" + addr.String()
}
