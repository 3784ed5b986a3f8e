package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// ReviewItem is a held or reported message.
type ReviewItem struct {
	*domain.Review
	Message Message
}

// ReviewCursors are those of a place's review queue.
func ReviewCursors(place domain.PlaceID) domain.Cursors {
	return domain.Cursors{Kind: domain.CursorReviews, Owner: int64(place)}
}

// ReviewQueue lists the queue of a place, or of the whole site.
func (l Loaders) ReviewQueue(ctx context.Context, place domain.PlaceID, w domain.Window) (*ReviewItemConnection, error) {
	page, err := l.service.ReviewQueue(ctx, place, w)
	if err != nil {
		return nil, err
	}
	items, err := l.knownItems(ctx, mapped(page.Items(), func(r *domain.Review) domain.MessageID { return r.MessageID }))
	if err != nil {
		return nil, err
	}
	return Connect(page, ReviewCursors(place), func(r *domain.Review) *ReviewItem {
		return &ReviewItem{Review: r, Message: AsMessage(items[r.MessageID])}
	}), nil
}

func (r *ReviewItem) reports(ctx context.Context, reasons int) (domain.Reports, error) {
	s := r.Message.item().siblings
	reports, err := once(&s.memo, limited{"reports", reasons}, func() (map[domain.MessageID]domain.Reports, error) {
		return s.places.service.Reports(ctx, s.ids(always, ownID), reasons)
	})
	return reports[r.MessageID], err
}

func (r *ReviewItem) ReportCount(ctx context.Context) (int, error) {
	reports, err := r.reports(ctx, 0)
	return reports.Count, err
}

func (r *ReviewItem) Reasons(ctx context.Context, first int) ([]string, error) {
	if err := domain.CheckCount("first", first, domain.MaxPageSize); err != nil {
		return nil, err
	}
	reports, err := r.reports(ctx, first)
	return reports.Reasons, err
}
