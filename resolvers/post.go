package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/service"
	"github.com/parley/parley/loaders"
)

func (r query) Post(ctx context.Context, id, key *string) (*loaders.Post, error) {
	return findPlace[*loaders.Post](ctx, r.root, domain.PlacePost, id, key)
}

func (r query) Posts(ctx context.Context, first *int, after *string, last *int, before *string) (*loaders.PostConnection, error) {
	w, err := paged(first, after, last, before).Window(loaders.PostCursors, true)
	if err != nil {
		return nil, err
	}
	return r.load.Posts(ctx, w)
}

func (r query) Conversation(ctx context.Context, id string) (*loaders.Conversation, error) {
	parsed, err := domain.ParseID("id", id, domain.TypeConversation)
	if err != nil {
		return nil, err
	}
	return loaders.Find[*loaders.Conversation](ctx, r.load, parsed)
}

func (r post) Replies(ctx context.Context, of *loaders.Post, first *int, after *string, last *int, before *string, order model.Order, around *string) (*loaders.ReplyConnection, error) {
	args := timelineArgs{PageArgs: paged(first, after, last, before), newestFirst: order == model.OrderNewestFirst, around: around}
	return connect(ctx, r.root, of.List(domain.AllMessages), args, loaders.AsReply)
}

func (r post) Conversations(ctx context.Context, of *loaders.Post, first *int, after *string, last *int, before *string, order model.ConversationOrder) (*loaders.ConversationConnection, error) {
	kind := domain.Conversations
	if order == model.ConversationOrderMostLiked {
		kind = domain.MostLiked
	}
	args := timelineArgs{PageArgs: paged(first, after, last, before), newestFirst: order != model.ConversationOrderOldestFirst}
	return connect(ctx, r.root, of.List(kind), args, loaders.AsConversation)
}

func (r conversation) Replies(ctx context.Context, of *loaders.Conversation, first *int, after *string, last *int, before *string, order model.Order, around *string, includeRoot bool) (*loaders.ReplyConnection, error) {
	kind := domain.Descendants
	if includeRoot {
		kind = domain.Conversation
	}
	args := timelineArgs{PageArgs: paged(first, after, last, before), newestFirst: order == model.OrderNewestFirst, around: around}
	return connect(ctx, r.root, of.List(kind), args, loaders.AsReply)
}

func (r mutation) CreatePost(ctx context.Context, input model.CreatePostInput) (*model.CreatePostPayload, error) {
	var args arguments
	draft := args.draft(input.Body, input.MentionIds, input.IdempotencyKey)
	if args.err != nil {
		return nil, args.err
	}
	message, err := r.service.CreatePost(ctx, draft, input.Key, input.Reopen)
	if err != nil {
		return nil, err
	}
	created := loaders.AsPost(r.load.Item(message))
	edge, err := created.Edge(ctx)
	return &model.CreatePostPayload{Post: created, Edge: edge}, err
}

func (r mutation) AddReply(ctx context.Context, input model.AddReplyInput) (*model.AddReplyPayload, error) {
	var args arguments
	target := service.ReplyTarget{
		Post:    args.placeByIDOrKey(domain.PlacePost, "postId", input.PostID, "postKey", input.PostKey),
		PostKey: input.PostKey,
		ReplyTo: args.message("replyToId", input.ReplyToID, domain.TypeReply),
	}
	draft := args.draft(input.Body, input.MentionIds, input.IdempotencyKey)
	if args.err != nil {
		return nil, args.err
	}
	message, err := r.service.AddReply(ctx, draft, target)
	if err != nil {
		return nil, err
	}
	item := r.load.Item(message)
	payload := &model.AddReplyPayload{Reply: loaders.AsReply(item), Edge: listedEdge(item, loaders.AsReply)}
	if item.ThreadSize > 0 {
		payload.ConversationEdge = loaders.AsConversation(item).Edge()
	}
	return payload, nil
}
