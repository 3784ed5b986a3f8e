package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

func (r query) Viewer(ctx context.Context) (*domain.Viewer, error) { return r.service.Viewer(ctx) }

func (r query) User(ctx context.Context, subject string) (*domain.User, error) {
	return r.service.UserBySubject(ctx, subject)
}

func (r query) OnlineUsers(ctx context.Context, first *int, after *string) (*loaders.OnlineUserConnection, error) {
	w, err := paged(first, after, nil, nil).Window(loaders.OnlineUserCursors, true)
	if err != nil {
		return nil, err
	}
	return r.load.OnlineUsers(ctx, w)
}

func (r user) Subject(ctx context.Context, of *domain.User) (*string, error) {
	return orNil(r.service.SubjectOf(ctx, of)), nil
}

func (r viewer) User(ctx context.Context, of *domain.Viewer) (*domain.User, error) {
	return r.service.User(ctx, of.ID)
}

func (r viewer) BlockedUsers(ctx context.Context, of *domain.Viewer, first *int, after *string) (*loaders.UserConnection, error) {
	w, err := paged(first, after, nil, nil).Window(loaders.BlockCursors(of.ID), true)
	if err != nil {
		return nil, err
	}
	return r.load.BlockedUsers(ctx, w)
}

func (r mutation) SetUserBlocked(ctx context.Context, input model.SetUserBlockedInput) (*model.UserPayload, error) {
	var args arguments
	id := args.user("userId", input.UserID)
	if args.err != nil {
		return nil, args.err
	}
	blocked, err := r.service.SetUserBlocked(ctx, id, input.Blocked)
	return &model.UserPayload{User: blocked}, err
}

func (r mutation) EraseUser(ctx context.Context, input model.EraseUserInput) (*model.EraseUserPayload, error) {
	var args arguments
	id := args.user("userId", input.UserID)
	if args.err != nil {
		return nil, args.err
	}
	return &model.EraseUserPayload{ErasedID: input.UserID}, r.service.EraseUser(ctx, id)
}
