// Package resolvers takes GraphQL's arguments to the service, and its answers to GraphQL's objects.
// The fields that need no more than their object are bound in package loaders.
package resolvers

import (
	"github.com/99designs/gqlgen/graphql"

	"github.com/parley/parley/graph"
	"github.com/parley/parley/internal/service"
	"github.com/parley/parley/loaders"
)

// NewSchema returns the schema, executed against a service.
func NewSchema(s *service.Service) graphql.ExecutableSchema {
	return graph.NewExecutableSchema(graph.Config{Resolvers: &root{service: s, load: loaders.New(s)}})
}

type root struct {
	service *service.Service
	load    loaders.Loaders
}

type (
	query        struct{ *root }
	mutation     struct{ *root }
	subscription struct{ *root }
	post         struct{ *root }
	conversation struct{ *root }
	room         struct{ *root }
	chat         struct{ *root }
	user         struct{ *root }
	viewer       struct{ *root }
)

func (r *root) Query() graph.QueryResolver               { return query{r} }
func (r *root) Mutation() graph.MutationResolver         { return mutation{r} }
func (r *root) Subscription() graph.SubscriptionResolver { return subscription{r} }
func (r *root) Post() graph.PostResolver                 { return post{r} }
func (r *root) Conversation() graph.ConversationResolver { return conversation{r} }
func (r *root) Room() graph.RoomResolver                 { return room{r} }
func (r *root) Chat() graph.ChatResolver                 { return chat{r} }
func (r *root) User() graph.UserResolver                 { return user{r} }
func (r *root) Viewer() graph.ViewerResolver             { return viewer{r} }
