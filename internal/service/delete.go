package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// DeleteMessage also reports whether the message left the review queue. Deleting twice changes nothing.
func (s *Service) DeleteMessage(ctx context.Context, id domain.GlobalID) (_ *domain.Message, closedReview bool, _ error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return nil, false, err
	}
	result, err := s.moderate(ctx, changeTo(id, viewer, func(ctx context.Context, u *unit, message *domain.Message) (result outcome, err error) {
		if message.Author != viewer.ID {
			if err := u.checkModerator(viewer); err != nil {
				return outcome{}, err
			}
		}
		result = outcomeOf(message)
		closedReview, err := u.delete(ctx, message)
		// An author is not to learn that they were reported.
		result.closedReview = closedReview && (message.Held || message.Author != viewer.ID || viewer.ModeratesSite())
		return result, err
	}))
	return result.message, result.closedReview, err
}

// delete turns messages into tombstones with one event, and takes back their reminders, reports and pin.
func (u *unit) delete(ctx context.Context, messages ...*domain.Message) (closedReview bool, err error) {
	var numbers []int64
	event := domain.Event{Kind: domain.EventMessagesDeleted}
	for _, message := range messages {
		if message.IsDeleted {
			continue
		}
		numbers = append(numbers, message.Number)
		if message.Listed() && u.count(message, -1) {
			event.Emptied = append(event.Emptied, message.Root)
		}
		if !message.Held {
			event.Messages = append(event.Messages, message.Number)
		}
		message.IsDeleted, message.Body, message.Mentions = true, "", nil
		u.place.Deleted = u.place.Deleted || message.Kind == domain.MessagePost
		u.update(message)
	}
	if len(numbers) == 0 {
		return false, nil
	}
	if len(event.Messages) > 0 {
		u.emit(event)
	}
	if pinned := u.messages[u.place.Pinned]; u.place.Pinned != 0 && pinned != nil && pinned.IsDeleted {
		u.pin(0)
	}
	retracted, err := u.tx.NotificationsAbout(ctx, u.place.ID, event.Messages)
	if err != nil {
		return false, err
	}
	u.retracted = append(u.retracted, retracted...)
	return u.tx.CloseReviews(ctx, u.place.ID, numbers)
}
