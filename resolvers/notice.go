package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/api/fanout"
	"github.com/parley/parley/internal/core/access"
	"github.com/parley/parley/internal/core/inbox"
	"github.com/parley/parley/internal/core/service"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

func (r viewer) Notices(ctx context.Context, of *domain.Viewer, first *int, after, topic *string) (*model.NoticeConnection, error) {
	var args arguments
	cursors := domain.CursorNotices.Of(int64(of.ID))
	w := args.newestFirst(cursors, first, after)
	if args.err != nil {
		return nil, args.err
	}
	page, err := r.service.Inboxes.NoticePage(ctx, topic, w)
	siblings := loaders.NewNotices(r.service, page.Items())
	return model.Connect(page, cursors, func(n *domain.Notice) *model.Notice { return model.NewNotice(n, siblings) }), err
}

func (r viewer) NoticeCounts(ctx context.Context, _ *domain.Viewer) ([]*domain.NoticeCount, error) {
	counts, _, err := r.service.Inboxes.NoticeCounts(ctx)
	return counts, err
}

func (r *root) findNotices(ctx context.Context, ids []domain.GlobalID) ([]model.Node, error) {
	found, err := r.service.Inboxes.Notices(ctx, domain.Map(ids, func(id domain.GlobalID) int64 { return id.Number }))
	siblings := loaders.NewNotices(r.service, found)
	return domain.Map(found, func(n *domain.Notice) model.Node { return model.NewNotice(n, siblings) }), err
}

func (r mutation) SendNotice(ctx context.Context, input model.SendNoticeInput) (*model.SendNoticePayload, error) {
	var args arguments
	draft := service.NoticeDraft{
		To:             args.users("toUserIds", input.ToUserIds),
		Topic:          input.Topic,
		Group:          input.Group,
		Actor:          args.optionalUser("actorId", input.ActorID),
		About:          args.optionalID("aboutId", input.AboutID, domain.TypePost, domain.TypeReply, domain.TypeComment),
		Data:           orZero(input.Data),
		IdempotencyKey: input.IdempotencyKey,
	}
	if args.err != nil {
		return nil, args.err
	}
	sent, err := r.service.SendNotice(ctx, draft)
	return &model.SendNoticePayload{RecipientCount: sent}, err
}

func (r mutation) MarkNoticesRead(ctx context.Context, input model.MarkNoticesReadInput) (*model.MarkNoticesReadPayload, error) {
	var args arguments
	marks := inbox.NoticeMarks{IDs: args.ids("ids", input.Ids, domain.TypeNotice), Topic: input.Topic, Through: input.Through}
	if args.err != nil {
		return nil, args.err
	}
	if err := r.service.Inboxes.MarkNoticesRead(ctx, marks); err != nil {
		return nil, err
	}
	counts, _, err := r.service.Inboxes.NoticeCounts(ctx)
	return &model.MarkNoticesReadPayload{NoticeCounts: counts}, err
}

func (r subscription) NoticeCounts(ctx context.Context) (fanout.Source, error) {
	_, err := access.SignedIn(ctx) // The gauge's first reading refuses a user who is erased.
	return fanout.Source{Gauge: noticeGauge{r.service}}, err
}

type noticeGauge struct{ service *service.Service }

func (g noticeGauge) Read(ctx context.Context) (fanout.Reading, error) {
	counts, cursor, err := g.service.Inboxes.NoticeCounts(ctx)
	reading := fanout.Reading{Value: counts, ChangesAfter: cursor}
	for _, count := range counts {
		reading.Revision = max(reading.Revision, count.Revision)
	}
	return reading, err
}
