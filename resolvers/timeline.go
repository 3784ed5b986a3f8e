package resolvers

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

// timelineArgs are the arguments of any connection of messages.
type timelineArgs struct {
	domain.PageArgs
	newestFirst bool
	at          *domain.Time
	around      *string
}

func paged(first *int, after *string, last *int, before *string) domain.PageArgs {
	return domain.PageArgs{First: first, After: after, Last: last, Before: before}
}

func connect[T any](ctx context.Context, r *root, list loaders.List, args timelineArgs, as func(loaders.Item) T) (*loaders.Connection[T], error) {
	w, err := r.window(ctx, list.Timeline, args)
	if err != nil {
		return nil, err
	}
	page, err := list.Page(ctx, w)
	return loaders.Connect(page, list.Cursors(), as), err
}

func (r *root) window(ctx context.Context, list domain.Timeline, args timelineArgs) (domain.Window, error) {
	w, err := args.Window(list.Cursors(), args.newestFirst)
	switch {
	case err != nil || args.HasCursor() || args.at == nil && args.around == nil:
		return w, err
	case args.at != nil && args.around != nil:
		return w, domain.Invalid("around", "cannot be given with at")
	case args.Last != nil:
		return w, domain.Invalid("last", "cannot be given with at or around: use first")
	case args.at != nil:
		return w.From(*args.at), nil
	}
	id, err := domain.ParseID("around", *args.around, domain.TypeReply, domain.TypeComment)
	if err != nil {
		return w, err
	}
	centre, err := r.service.Centre(ctx, list, id)
	return w.Around(centre), err
}

// listedEdge returns nil for a message that is in no list.
func listedEdge[T any](item loaders.Item, as func(loaders.Item) T) *loaders.Edge[T] {
	if !item.Listed() {
		return nil
	}
	return loaders.EdgeOf(item, as)
}
