package resolvers

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

func (r query) Node(ctx context.Context, id string) (loaders.Node, error) {
	parsed, err := domain.ParseID("id", id)
	if err != nil {
		return nil, err
	}
	return loaders.Find[loaders.Node](ctx, r.load, parsed)
}

func (r query) Nodes(ctx context.Context, ids []string) ([]loaders.Node, error) {
	if len(ids) > domain.MaxPageSize {
		return nil, domain.Invalid("ids", "has more than %d entries", domain.MaxPageSize)
	}
	var args arguments
	parsed := args.ids("ids", ids)
	if args.err != nil {
		return nil, args.err
	}
	return r.load.Nodes(ctx, parsed)
}

func findPlace[T loaders.Node](ctx context.Context, r *root, kind domain.PlaceKind, id, key *string) (none T, _ error) {
	var args arguments
	place := args.placeByIDOrKey(kind, "id", id, "key", key)
	if args.err != nil {
		return none, args.err
	}
	return loaders.Find[T](ctx, r.load, domain.GlobalID{Type: kind.Type(), Owner: int64(place)})
}
