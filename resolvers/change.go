package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/fanout"
	"github.com/parley/parley/internal/service"
	"github.com/parley/parley/loaders"
)

func (r query) Changes(ctx context.Context, first *int, after *string, types []string) (*model.ChangeConnection, error) {
	var args arguments
	size, wanted := args.size(first), args.changeTypes(types)
	if args.err != nil {
		return nil, args.err
	}
	page, err := r.service.Changes(ctx, size, orZero(after), wanted)
	if err != nil {
		return nil, err
	}
	connection := &model.ChangeConnection{
		PageInfo: &model.PageInfo{HasNextPage: page.HasNext, HasPreviousPage: page.HasPrevious, EndCursor: new(page.End.String())},
	}
	named := loaders.NewNamed(r.service, domain.NamedBy(page.Changes))
	for _, entry := range page.Changes {
		change := model.NewChange(entry, entry.Cursor(page.End.Epoch), named)
		connection.Nodes, connection.Edges = append(connection.Nodes, change), append(connection.Edges, &model.ChangeEdge{Cursor: change.Cursor, Node: change})
		connection.PageInfo.StartCursor = &connection.Nodes[0].Cursor
	}
	return connection, nil
}

func (r subscription) Changes(ctx context.Context, after *string, types []string) (<-chan *model.Change, error) {
	var args arguments
	wanted := args.changeTypes(types)
	if args.err != nil {
		return nil, args.err
	}
	grant, err := r.service.Access.ChangeStream(ctx)
	if err != nil {
		return nil, err
	}
	return nil, fanout.OfferLog(ctx, fanout.Log{Grant: grant, Presenter: changePresenter{r.service, grant.Head().Epoch, wanted}}, after)
}

type changePresenter struct {
	service *service.Service
	epoch   int64
	wanted  domain.ChangeFilter
}

// Present implements fanout.Presenter.
func (p changePresenter) Present(_ context.Context, events []domain.Event) ([]any, error) {
	var changes []*domain.Change
	for _, event := range events {
		if p.wanted.Admits(event.Change) {
			changes = append(changes, event.Change)
		}
	}
	named, shown := loaders.NewNamed(p.service, domain.NamedBy(changes)), make([]any, len(events))
	for _, entry := range changes {
		shown[entry.Seq-events[0].Seq] = model.NewChange(entry, entry.Cursor(p.epoch), named)
	}
	return shown, nil
}

func (a *arguments) changeTypes(names []string) domain.ChangeFilter {
	wanted, err := domain.ParseChangeFilter("types", names)
	a.fail(err)
	return wanted
}

// size is for a list that is paged forward only.
func (a *arguments) size(first *int) int {
	if first == nil {
		return domain.DefaultPageSize
	}
	a.fail(domain.CheckCount("first", *first, domain.MaxPageSize))
	return *first
}
