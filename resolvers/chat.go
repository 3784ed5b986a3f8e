package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

func (r viewer) Chats(ctx context.Context, of *domain.Viewer, first *int, after *string) (*loaders.ChatConnection, error) {
	w, err := paged(first, after, nil, nil).Window(loaders.ChatCursors(of.ID), true)
	if err != nil {
		return nil, err
	}
	return r.load.Chats(ctx, w)
}

func (r viewer) Chat(ctx context.Context, of *domain.Viewer, withUserID string) (*loaders.Chat, error) {
	var args arguments
	other := args.user("withUserId", withUserID)
	if args.err != nil {
		return nil, args.err
	}
	return loaders.Find[*loaders.Chat](ctx, r.load, domain.GlobalID{Type: domain.TypeChat, Owner: int64(domain.NewChat(of.ID, other).ID)})
}

func (r chat) Messages(ctx context.Context, of *loaders.Chat, first *int, after *string, last *int, before *string, order model.Order) (*loaders.DirectMessageConnection, error) {
	args := timelineArgs{PageArgs: paged(first, after, last, before), newestFirst: order == model.OrderNewestFirst}
	return connect(ctx, r.root, of.List(domain.AllMessages), args, loaders.AsDirectMessage)
}

func (r mutation) SendDirectMessage(ctx context.Context, input model.SendDirectMessageInput) (*model.SendDirectMessagePayload, error) {
	var args arguments
	to := args.user("toUserId", input.ToUserID)
	if args.err != nil {
		return nil, args.err
	}
	message, err := r.service.SendDirectMessage(ctx, args.draft(input.Body, nil, input.IdempotencyKey), to)
	if err != nil {
		return nil, err
	}
	item := r.load.Item(message)
	return &model.SendDirectMessagePayload{Message: loaders.AsDirectMessage(item), Edge: listedEdge(item, loaders.AsDirectMessage)}, nil
}

func (r mutation) MarkChatRead(ctx context.Context, input model.MarkChatReadInput) (*model.MarkChatReadPayload, error) {
	var args arguments
	id := args.place("chatId", &input.ChatID, domain.TypeChat)
	through := args.message("through", input.Through, domain.TypeDirectMessage)
	if args.err != nil {
		return nil, args.err
	}
	if err := r.service.MarkChatRead(ctx, id, through); err != nil {
		return nil, err
	}
	marked, err := r.load.Places(id).Chat(ctx, id)
	if err != nil {
		return nil, err
	}
	reminders, err := r.service.Reminders(ctx)
	return &model.MarkChatReadPayload{Chat: marked, Reminders: reminders}, err
}
