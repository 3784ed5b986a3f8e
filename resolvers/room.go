package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

func (r query) Room(ctx context.Context, id, key *string) (*loaders.Room, error) {
	return findPlace[*loaders.Room](ctx, r.root, domain.PlaceRoom, id, key)
}

func (r query) Rooms(ctx context.Context, first *int, after *string, last *int, before *string) (*loaders.RoomConnection, error) {
	w, err := paged(first, after, last, before).Window(loaders.RoomCursors, true)
	if err != nil {
		return nil, err
	}
	return r.load.Rooms(ctx, w)
}

func (r room) Comments(ctx context.Context, of *loaders.Room, first *int, after *string, last *int, before *string, order model.Order, at *domain.Time, around *string) (*loaders.CommentConnection, error) {
	args := timelineArgs{PageArgs: paged(first, after, last, before), newestFirst: order == model.OrderNewestFirst, at: at, around: around}
	return connect(ctx, r.root, of.List(domain.AllMessages), args, loaders.AsComment)
}

func (r mutation) CreateRoom(ctx context.Context, input model.CreateRoomInput) (*model.CreateRoomPayload, error) {
	id, err := r.service.CreateRoom(ctx, input.Title, input.Key, input.IdempotencyKey)
	if err != nil {
		return nil, err
	}
	created, err := r.load.Places(id).Room(ctx, id)
	if err != nil {
		return nil, err
	}
	return &model.CreateRoomPayload{Room: created, Edge: created.Edge()}, nil
}

func (r mutation) AddComment(ctx context.Context, input model.AddCommentInput) (*model.AddCommentPayload, error) {
	var args arguments
	id := args.place("roomId", &input.RoomID, domain.TypeRoom)
	draft := args.draft(input.Body, input.MentionIds, input.IdempotencyKey)
	if args.err != nil {
		return nil, args.err
	}
	message, err := r.service.AddComment(ctx, draft, id)
	if err != nil {
		return nil, err
	}
	item := r.load.Item(message)
	return &model.AddCommentPayload{Comment: loaders.AsComment(item), Edge: listedEdge(item, loaders.AsComment)}, nil
}
