// Package plain is a comments backend as a careful engineer would first build it: stock gqlgen with dataloaders,
// indexed and prepared SQL, a Redis ZSET for each place, and Redis pub/sub. It checks tokens, rates and idempotency
// keys, but has no moderation, reminders or replay. Rooms are read from Redis, and posts from SQL.
package plain

//go:generate go tool gqlgen generate

import (
	"context"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/go-redis/redis_rate/v10"
	"github.com/redis/go-redis/v9"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/parley/parley/bench/baseline/plain/graph"
	"github.com/parley/parley/bench/rig"
)

// The paths at which a benchmark sets the server up.
const (
	CopyPath      = "/copy"      // takes a Copy
	SeedPath      = "/seed"      // takes a Seed
	ListenersPath = "/listeners" // answers how many subscriptions are running
)

const (
	// connections lets each of a benchmark's writers have one, so that PostgreSQL can merge their commits.
	connections = 64
	// socketTimeout is Parley's default.
	socketTimeout = 10 * time.Second
)

// Command is the server.
type Command struct {
	rig.Listener
	Redis    string `required:""`
	Database string `required:""`
}

// Run serves until the process is killed.
func (c *Command) Run(ctx context.Context) error {
	client := redis.NewClient(&redis.Options{Addr: c.Redis, PoolSize: connections})
	defer client.Close()
	store, err := openStore(ctx, c.Database)
	if err != nil {
		return err
	}
	defer store.db.Close()
	r := &resolver{store: store, cache: cache{client}, hub: newHub(ctx, client), limiter: redis_rate.NewLimiter(client)}

	server := handler.New(graph.NewExecutableSchema(graph.Config{Resolvers: r}))
	server.AddTransport(transport.Websocket{InitFunc: signInSocket, InitTimeout: socketTimeout, PingPongInterval: socketTimeout})
	server.AddTransport(transport.POST{})
	server.SetQueryCache(lru.New[*ast.QueryDocument](1000))
	server.AroundResponses(func(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
		return next(r.withLoaders(ctx))
	})
	http.Handle("/graphql", signInRequests(server))
	rig.Handle(CopyPath, func(room Copy) (struct{}, error) { return struct{}{}, r.cache.save(ctx, room) })
	rig.Handle(SeedPath, func(seed Seed) (struct{}, error) { return struct{}{}, seed.load(ctx, store.db, client) })
	rig.Handle(ListenersPath, func(struct{}) (int, error) { return r.hub.size(), nil })
	return c.Serve()
}
