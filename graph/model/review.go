package model

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

// ReviewItem is a held or reported message.
type ReviewItem struct{ about loaders.Message }

func NewReviewItem(about loaders.Message) *ReviewItem { return &ReviewItem{about} }

func (r *ReviewItem) GlobalID() string { return r.about.As(domain.TypeReviewItem) }
func (r *ReviewItem) Message() Message { return NewMessage(r.about) }

func (r *ReviewItem) ReportCount(ctx context.Context) (int, error) {
	reports, err := r.about.Siblings.Reports(ctx, r.about.Message, 0)
	return reports.Count, err
}

func (r *ReviewItem) Reasons(ctx context.Context, first int) ([]string, error) {
	if err := domain.CheckCount("first", first, domain.MaxPageSize); err != nil {
		return nil, err
	}
	reports, err := r.about.Siblings.Reports(ctx, r.about.Message, first)
	return reports.Reasons, err
}
