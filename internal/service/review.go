package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

func (u *unit) queueReview(message *domain.Message) {
	u.reviews = append(u.reviews, domain.Review{MessageID: message.MessageID, QueuedAt: u.now, Tiebreak: domain.RandomID()})
}

// ReportMessage puts a post, a reply or a comment in the review queue.
func (s *Service) ReportMessage(ctx context.Context, id domain.GlobalID, reason string) (*domain.Message, error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return nil, err
	}
	if err := domain.CheckText("reason", reason, domain.MaxReasonLength); err != nil {
		return nil, err
	}
	return s.writeMessage(ctx, changeTo(id, viewer, func(ctx context.Context, u *unit, message *domain.Message) (outcome, error) {
		if message.IsDeleted {
			return outcome{}, errNoMessage
		}
		if err := u.checkBans(viewer); err != nil {
			return outcome{}, err
		}
		u.queueReview(message)
		return outcomeOf(message), u.tx.AddReport(ctx, viewer.ID, message.MessageID, reason, u.now)
	}))
}

// ApproveMessage also reports whether the message left the review queue.
func (s *Service) ApproveMessage(ctx context.Context, id domain.GlobalID) (_ *domain.Message, closedReview bool, _ error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return nil, false, err
	}
	result, err := s.moderate(ctx, changeTo(id, viewer, func(ctx context.Context, u *unit, message *domain.Message) (result outcome, err error) {
		if err := u.checkModerator(viewer); err != nil {
			return outcome{}, err
		}
		if message.IsDeleted {
			return outcome{}, errNoMessage
		}
		if message.Author == viewer.ID && !message.Held && !viewer.ModeratesSite() {
			return outcome{}, domain.Errorf(domain.CodeForbidden, "only the site's moderators may clear the reports of your own message")
		}
		if message.Held {
			u.publish(message)
		}
		result = outcomeOf(message)
		result.closedReview, err = u.tx.CloseReviews(ctx, u.place.ID, []int64{message.Number})
		return result, err
	}))
	return result.message, result.closedReview, err
}

// ReviewQueue lists what waits for a place's moderators, or for the site's when place is zero.
func (s *Service) ReviewQueue(ctx context.Context, place domain.PlaceID, w domain.Window) (page domain.Page[*domain.Review], err error) {
	viewer, err := s.moderator(ctx, place)
	if err != nil {
		return page, err
	}
	queue := store.ReviewQueue{Place: place}
	if !viewer.ModeratesSite() {
		queue.Without = viewer.ID // Reports against a host are for the site's moderators.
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
