package plain

import (
	"context"
	"errors"

	"github.com/go-redis/redis_rate/v10"

	"github.com/parley/parley/bench/baseline/plain/graph"
)

var errNoID = errors.New("give an id")

type resolver struct {
	store   *store
	cache   cache
	hub     *hub
	limiter *redis_rate.Limiter
}

type (
	queryResolver        struct{ *resolver }
	mutationResolver     struct{ *resolver }
	subscriptionResolver struct{ *resolver }
	roomResolver         struct{ *resolver }
	commentResolver      struct{}
	messageResolver      struct{ *resolver }
	conversationResolver struct{}
)

func (r *resolver) Query() graph.QueryResolver               { return queryResolver{r} }
func (r *resolver) Mutation() graph.MutationResolver         { return mutationResolver{r} }
func (r *resolver) Subscription() graph.SubscriptionResolver { return subscriptionResolver{r} }
func (r *resolver) Room() graph.RoomResolver                 { return roomResolver{r} }
func (*resolver) Comment() graph.CommentResolver             { return commentResolver{} }
func (r *resolver) Post() graph.PostResolver                 { return messageResolver{r} }
func (r *resolver) Reply() graph.ReplyResolver               { return messageResolver{r} }
func (*resolver) Conversation() graph.ConversationResolver   { return conversationResolver{} }

func (queryResolver) Room(_ context.Context, id *string) (*graph.Room, error) {
	if id == nil {
		return nil, errNoID
	}
	return &graph.Room{ID: *id}, nil
}

func (r queryResolver) Post(ctx context.Context, id *string) (*graph.Message, error) {
	if id == nil {
		return nil, errNoID
	}
	return r.store.message(ctx, *id)
}

func (r subscriptionResolver) PostEvents(ctx context.Context, post string, _ *string) (<-chan *graph.ReplyAdded, error) {
	return r.hub.listen(ctx, eventsChannel(post))
}

func (r roomResolver) Comments(ctx context.Context, room *graph.Room, first int, after *string) (*graph.CommentConnection, error) {
	return r.cache.page(ctx, room.ID, first, after)
}

func (commentResolver) Author(ctx context.Context, comment *graph.Comment) (*graph.User, error) {
	return loadersOf(ctx).users().Load(ctx, comment.AuthorID)
}

func (messageResolver) Author(ctx context.Context, message *graph.Message) (*graph.User, error) {
	if message.Writer != nil {
		return message.Writer, nil
	}
	return loadersOf(ctx).users().Load(ctx, message.AuthorID)
}

func (messageResolver) ViewerHasLiked(ctx context.Context, message *graph.Message) (bool, error) {
	if viewer(ctx) == nil || message.LikeCount == 0 {
		return false, nil
	}
	return loadersOf(ctx).liked().Load(ctx, message.ID)
}

func (messageResolver) ViewerCanModerate(ctx context.Context, post *graph.Message) (bool, error) {
	user := viewer(ctx)
	return user != nil && user.ID == post.AuthorID, nil
}

func (r messageResolver) Replies(ctx context.Context, post *graph.Message, _ int) (*graph.ReplyCount, error) {
	count, err := r.cache.count(ctx, post.ID)
	return &graph.ReplyCount{TotalCount: count}, err
}

func (r messageResolver) Conversations(ctx context.Context, post *graph.Message, first int) (*graph.ConversationConnection, error) {
	return r.store.conversations(ctx, post.ID, first)
}

func (conversationResolver) Replies(ctx context.Context, conversation *graph.Conversation, first int, _ bool) (*graph.ReplyConnection, error) {
	return loadersOf(ctx).threads().Load(ctx, threadPage{conversation.Root.ID, first})
}
