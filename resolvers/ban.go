package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

func (r query) Bans(ctx context.Context, placeID *string, first *int, after *string) (*loaders.BanConnection, error) {
	var args arguments
	place := args.placeID(placeID)
	w, err := paged(first, after, nil, nil).Window(loaders.BanCursors(place), true)
	if args.fail(err); args.err != nil {
		return nil, args.err
	}
	return r.load.Bans(ctx, place, w)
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
	return &model.BanUserPayload{Ban: r.load.Ban(ban)}, r.service.BanUser(ctx, ban, input.DeleteMessages)
}

func (r mutation) UnbanUser(ctx context.Context, input model.UnbanUserInput) (*model.UserPayload, error) {
	var args arguments
	id, place := args.user("userId", input.UserID), args.placeID(input.PlaceID)
	if args.err != nil {
		return nil, args.err
	}
	unbanned, err := r.service.UnbanUser(ctx, id, place)
	return &model.UserPayload{User: unbanned}, err
}
