// Package plain is a room's comments as one would first serve them: stock gqlgen over a Redis ZSET,
// with a dataloader for authors. It has no sign-in, limits or SQL, and holds the whole room in Redis.
package plain

//go:generate go tool gqlgen generate

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/redis/go-redis/v9"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vikstrous/dataloadgen"

	"github.com/parley/parley/bench/baseline/plain/graph"
	"github.com/parley/parley/bench/rig"
)

// CopyPath is where the server takes a Copy.
const CopyPath = "/copy"

// loaderWait replaces dataloadgen's default of 16 ms, which would make this baseline too easy to beat.
const loaderWait = 250 * time.Microsecond

// Command is the server.
type Command struct {
	rig.Listener
	Redis string `required:""`
}

// Run serves until the process is killed.
func (c *Command) Run(ctx context.Context) error {
	client := redis.NewClient(&redis.Options{Addr: c.Redis, PoolSize: 64})
	defer client.Close()
	store := store{client}

	server := handler.New(graph.NewExecutableSchema(graph.Config{Resolvers: resolver{store}}))
	server.AddTransport(transport.POST{})
	server.SetQueryCache(lru.New[*ast.QueryDocument](1000))
	server.AroundResponses(func(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
		authors := dataloadgen.NewLoader(store.users, dataloadgen.WithWait(loaderWait))
		return next(context.WithValue(ctx, authorsKey{}, authors))
	})
	http.Handle("/graphql", server)
	rig.Handle(CopyPath, func(room Copy) (struct{}, error) { return struct{}{}, store.save(ctx, room) })
	return c.Serve()
}

type authorsKey struct{}

type resolver struct{ store store }

func (resolver) Query() graph.QueryResolver     { return queryResolver{} }
func (r resolver) Room() graph.RoomResolver     { return roomResolver(r) }
func (resolver) Comment() graph.CommentResolver { return commentResolver{} }

type queryResolver struct{}

func (queryResolver) Room(_ context.Context, id *string) (*graph.Room, error) {
	if id == nil {
		return nil, errors.New("give an id")
	}
	return &graph.Room{ID: *id}, nil
}

type roomResolver resolver

func (r roomResolver) Comments(ctx context.Context, room *graph.Room, first int, after *string) (*graph.CommentConnection, error) {
	return r.store.page(ctx, room.ID, first, after)
}

type commentResolver struct{}

func (commentResolver) Author(ctx context.Context, comment *graph.Comment) (*graph.User, error) {
	return ctx.Value(authorsKey{}).(*dataloadgen.Loader[string, *graph.User]).Load(ctx, comment.AuthorID)
}
