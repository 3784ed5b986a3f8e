package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

func (r query) Bans(ctx context.Context, placeID *string, first *int, after *string) (*model.BanConnection, error) {
	var args arguments
	place := args.placeID(placeID)
	cursors := domain.CursorBans.Of(int64(place))
	w, err := paged(first, after, nil, nil).Window(cursors, true)
	if args.fail(err); args.err != nil {
		return nil, args.err
	}
	page, err := r.service.Bans(ctx, place, w)
	var named []domain.UserID
	for _, ban := range page.Items() {
		named = append(named, ban.UserID, ban.CreatedBy)
	}
	users, places := loaders.NewUsers(r.service, named...), loaders.NewPlaces(r.service, place)
	return model.Connect(page, cursors, func(ban *domain.Ban) *model.Ban { return model.NewBan(ban, users, places) }), err
}

func (r mutation) BanUser(ctx context.Context, input model.BanUserInput) (*model.BanUserPayload, error) {
	var args arguments
	ban := &domain.Ban{UserID: args.user("userId", input.UserID), Place: args.placeID(input.PlaceID), Reason: input.Reason}
	if input.Until != nil {
		ban.Until = max(*input.Until, 1) // Zero would make it lasting.
	}
	if args.err != nil {
		return nil, args.err
	}
	err := r.service.BanUser(ctx, ban, input.DeleteMessages)
	return &model.BanUserPayload{Ban: model.NewBan(ban, loaders.NewUsers(r.service, ban.UserID, ban.CreatedBy), loaders.NewPlaces(r.service, ban.Place))}, err
}

func (r mutation) UnbanUser(ctx context.Context, input model.UnbanUserInput) (*model.UserPayload, error) {
	var args arguments
	id, place := args.user("userId", input.UserID), args.placeID(input.PlaceID)
	if args.err != nil {
		return nil, args.err
	}
	unbanned, err := r.service.UnbanUser(ctx, id, place)
	return &model.UserPayload{User: model.NewUser(unbanned)}, err
}
