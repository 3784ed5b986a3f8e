package plain

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-redis/redis_rate/v10"

	"github.com/parley/parley/bench/baseline/plain/graph"
	"github.com/parley/parley/bench/rig"
)

const maxBodyLength = 5000

func (r mutationResolver) AddComment(ctx context.Context, input graph.AddCommentInput) (*graph.AddCommentPayload, error) {
	message, isNew, err := r.write(ctx, draft{id: "comment_" + rand.Text(), place: input.RoomID, body: input.Body, key: input.IdempotencyKey})
	if err != nil {
		return nil, err
	}
	comment := &graph.Comment{ID: message.ID, Body: message.Body, CreatedAt: message.CreatedAt, AuthorID: message.AuthorID}
	loadersOf(ctx).users().Prime(message.AuthorID, message.Writer)
	if isNew {
		err = r.cache.announce(ctx, input.RoomID, message, comment)
	}
	return &graph.AddCommentPayload{Comment: comment}, err
}

func (r mutationResolver) AddReply(ctx context.Context, input graph.AddReplyInput) (*graph.ReplyPayload, error) {
	reply, isNew, err := r.write(ctx,
		draft{id: "reply_" + rand.Text(), place: input.PostID, replyTo: input.ReplyToID, body: input.Body, key: input.IdempotencyKey})
	if isNew {
		err = r.cache.announce(ctx, input.PostID, reply, nil)
	}
	return &graph.ReplyPayload{Reply: reply}, err
}

func (r mutationResolver) SetLiked(ctx context.Context, input graph.SetLikedInput) (*graph.SetLikedPayload, error) {
	user, err := r.admit(ctx)
	if err != nil {
		return nil, err
	}
	message, err := r.store.setLiked(ctx, input.MessageID, user.ID, input.Liked)
	loadersOf(ctx).liked().Prime(input.MessageID, input.Liked)
	return &graph.SetLikedPayload{Message: message}, err
}

func (r mutationResolver) write(ctx context.Context, d draft) (message *graph.Message, isNew bool, err error) {
	if strings.TrimSpace(d.body) == "" || utf8.RuneCountInString(d.body) > maxBodyLength {
		return nil, false, errors.New("the body is empty or too long")
	}
	user, err := r.admit(ctx)
	if err != nil {
		return nil, false, err
	}
	if message, err = r.store.add(ctx, user.ID, d); err != nil {
		return nil, false, err
	}
	message.Writer = user
	return message, message.ID == d.id, nil
}

// admit returns the viewer, if they are signed in and within their rate.
func (r mutationResolver) admit(ctx context.Context) (*graph.User, error) {
	user := viewer(ctx)
	if user == nil {
		return nil, errors.New("sign in to write")
	}
	result, err := r.limiter.Allow(ctx, "plain:"+user.ID, redis_rate.PerMinute(rig.WritesPerMinute))
	if err == nil && result.Allowed == 0 {
		err = errors.New("you are writing too fast")
	}
	return user, err
}
