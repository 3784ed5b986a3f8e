package service

import (
	"context"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
)

// EditMessage is for its author. It keeps the mentions if given is nil.
func (s *Service) EditMessage(ctx context.Context, id domain.GlobalID, body string, given []domain.UserID) (*domain.Message, error) {
	viewer, err := access.SignedIn(ctx)
	if err != nil {
		return nil, err
	}
	if id.Type == domain.TypeDirectMessage && len(given) > 0 {
		return nil, domain.Invalid("mentionIds", "cannot be given for a direct message")
	}
	mentions, err := s.checkMentions(ctx, given)
	if err != nil {
		return nil, err
	}
	return s.submitMessage(ctx, writeTo(id, viewer, func(ctx context.Context, place *commit.Place, message *domain.Message) (commit.Result, error) {
		if err := s.checkEdit(ctx, place, viewer, message, body); err != nil {
			return commit.Result{}, err
		}
		if given == nil {
			return commit.ResultOf(message), place.Edit(ctx, message, body, message.Mentions)
		}
		return commit.ResultOf(message), place.Edit(ctx, message, body, mentions)
	}))
}

func (s *Service) checkEdit(ctx context.Context, place *commit.Place, by domain.Viewer, message *domain.Message, body string) error {
	switch {
	case message.IsDeleted:
		return errNoMessage
	case message.Author != by.ID:
		return domain.Errorf(domain.CodeForbidden, "only its author may edit a message")
	}
	if err := domain.CheckBody(message.Kind, body); err != nil {
		return err
	}
	if access.IsScreened(by, place.Place) {
		if err := s.screenEdit(ctx, place, message, body); err != nil {
			return err
		}
	}
	if err := checkWriter(by, place); err != nil || place.Kind != domain.PlaceChat {
		return err
	}
	return checkNotBlocked(ctx, place, by.ID)
}

func (s *Service) screenEdit(ctx context.Context, place *commit.Place, message *domain.Message, body string) error {
	switch words, err := s.wordFilter(ctx, place); {
	case err != nil:
		return err
	case words.Brings(message.Body, body):
		return domain.Invalid("body", "has a blocked word")
	case place.RequiresApproval && !message.Held:
		return domain.Errorf(domain.CodeForbidden, "messages here need approval, so a published one cannot be edited")
	}
	return nil
}

// DeleteMessage is for its author and its place's moderators. It also reports whether the message left the
// review queue. Deleting twice changes nothing.
func (s *Service) DeleteMessage(ctx context.Context, id domain.GlobalID) (_ *domain.Message, closedReview bool, _ error) {
	viewer, err := access.SignedIn(ctx)
	if err != nil {
		return nil, false, err
	}
	result, err := s.submit(ctx, moderating, writeTo(id, viewer, func(ctx context.Context, place *commit.Place, message *domain.Message) (commit.Result, error) {
		if message.Author != viewer.ID {
			if err := checkModerator(viewer, place); err != nil {
				return commit.Result{}, err
			}
		}
		result := commit.ResultOf(message)
		closedReview, err := place.Delete(ctx, message)
		result.ClosedReview = closedReview && !hidesReports(viewer, message)
		return result, err
	}))
	return result.Message, result.ClosedReview, err
}
