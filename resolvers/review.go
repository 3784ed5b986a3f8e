package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

var reviewableTypes = []domain.Type{domain.TypePost, domain.TypeReply, domain.TypeComment}

func (r query) ReviewQueue(ctx context.Context, placeID *string, first *int, after *string) (*model.ReviewItemConnection, error) {
	var args arguments
	place := args.placeID(placeID)
	cursors := domain.CursorReviews.Of(int64(place))
	w, err := paged(first, after, nil, nil).Window(cursors, false)
	if args.fail(err); args.err != nil {
		return nil, args.err
	}
	page, err := r.service.ReviewQueue(ctx, place, w)
	if err != nil {
		return nil, err
	}
	messages, err := loaders.Find(ctx, r.service, domain.Map(page.Items(), func(r *domain.Review) domain.MessageID { return r.MessageID }))
	return model.Connect(page, cursors, func(r *domain.Review) *model.ReviewItem { return model.NewReviewItem(messages[r.MessageID]) }), err
}

func (r mutation) ReportMessage(ctx context.Context, input model.ReportMessageInput) (*model.ReportMessagePayload, error) {
	id, err := domain.ParseID("messageId", input.MessageID, reviewableTypes...)
	if err != nil {
		return nil, err
	}
	message, err := r.service.ReportMessage(ctx, id, input.Reason)
	if err != nil {
		return nil, err
	}
	return &model.ReportMessagePayload{Message: r.message(message)}, nil
}

func (r mutation) ApproveMessage(ctx context.Context, input model.ApproveMessageInput) (*model.ApproveMessagePayload, error) {
	id, err := domain.ParseID("messageId", input.MessageID, reviewableTypes...)
	if err != nil {
		return nil, err
	}
	message, closedReview, err := r.service.ApproveMessage(ctx, id)
	if err != nil {
		return nil, err
	}
	return &model.ApproveMessagePayload{Message: r.message(message), ReviewItemID: reviewItemID(message, closedReview)}, nil
}

func reviewItemID(message *domain.Message, closedReview bool) *string {
	if !closedReview {
		return nil
	}
	return new(message.As(domain.TypeReviewItem))
}

func (r query) BlockedWords(ctx context.Context) ([]string, error) {
	return r.service.BlockedWords(ctx)
}

func (r mutation) SetBlockedWords(ctx context.Context, input model.SetBlockedWordsInput) (*model.SetBlockedWordsPayload, error) {
	return &model.SetBlockedWordsPayload{Words: input.Words}, r.service.SetBlockedWords(ctx, input.Words)
}
