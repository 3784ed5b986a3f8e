package service

import (
	"context"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// ReportMessage is for signed-in users who are not banned. It puts a post, a reply or a comment in the review queue.
func (s *Service) ReportMessage(ctx context.Context, id domain.GlobalID, reason string) (*domain.Message, error) {
	viewer, err := access.SignedIn(ctx)
	if err != nil {
		return nil, err
	}
	if err := domain.CheckText("reason", reason, domain.MaxReasonLength); err != nil {
		return nil, err
	}
	return s.submitMessage(ctx, writeTo(id, viewer, func(ctx context.Context, place *commit.Place, message *domain.Message) (commit.Result, error) {
		if message.IsDeleted {
			return commit.Result{}, errNoMessage
		}
		if err := checkBans(viewer, place); err != nil {
			return commit.Result{}, err
		}
		place.QueueReview(message)
		isFirst, err := place.Tx.AddReport(ctx, viewer.ID, message.MessageID, reason, place.Now)
		if isFirst {
			place.Log(domain.ChangeTo(message.MessageID, domain.MessageReported))
		}
		return commit.ResultOf(message), err
	}))
}

// ApproveMessage is for its place's moderators. It also reports whether the message left the review queue.
func (s *Service) ApproveMessage(ctx context.Context, id domain.GlobalID) (_ *domain.Message, closedReview bool, _ error) {
	viewer, err := access.SignedIn(ctx)
	if err != nil {
		return nil, false, err
	}
	result, err := s.submit(ctx, moderating, writeTo(id, viewer, func(ctx context.Context, place *commit.Place, message *domain.Message) (result commit.Result, err error) {
		switch err := checkModerator(viewer, place); {
		case err != nil:
			return result, err
		case message.IsDeleted:
			return result, errNoMessage
		case hidesReports(viewer, message):
			return result, domain.Errorf(domain.CodeForbidden, "only the site's moderators may clear the reports of your own message")
		}
		result = commit.ResultOf(message)
		result.ClosedReview, err = place.Tx.CloseReviews(ctx, place.ID, []int64{message.Number})
		if result.ClosedReview || message.Held {
			approved := domain.ChangeTo(message.MessageID, domain.MessageApproved)
			approved.User = message.Author
			place.Log(approved)
		}
		if message.Held {
			place.Publish(message)
		}
		return result, err
	}))
	return result.Message, result.ClosedReview, err
}

// hidesReports reports whether the viewer is not to learn if a message has been reported.
func hidesReports(viewer domain.Viewer, message *domain.Message) bool {
	return message.Author == viewer.ID && !message.Held && !access.SeesOwnReports(viewer)
}

// ReviewQueue lists what waits for a place's moderators, or for the site's when place is zero.
func (s *Service) ReviewQueue(ctx context.Context, place domain.PlaceID, w domain.Window) (page domain.Page[*domain.Review], err error) {
	viewer, err := s.Access.Moderator(ctx, place)
	if err != nil {
		return page, err
	}
	queue := store.ReviewQueue{Place: place}
	if !access.SeesOwnReports(viewer) {
		queue.Without = viewer.ID
	}
	if page, err = s.db.ReviewPage(ctx, queue, w); err != nil {
		return page, err
	}
	page.Total, err = s.db.ReviewCount(ctx, queue)
	return page, err
}

// Reports is for messages that came from ReviewQueue.
func (s *Service) Reports(ctx context.Context, ids []domain.MessageID, reasons int) (map[domain.MessageID]domain.Reports, error) {
	return s.db.Reports(ctx, ids, reasons)
}
