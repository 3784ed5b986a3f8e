package service

import (
	"context"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
)

// SetLiked is for signed-in users who are not banned from the message's post.
func (s *Service) SetLiked(ctx context.Context, id domain.GlobalID, liked bool) (*domain.Message, error) {
	viewer, err := access.SignedIn(ctx)
	if err != nil {
		return nil, err
	}
	w := writeTo(id, viewer, func(_ context.Context, place *commit.Place, message *domain.Message) (commit.Result, error) {
		if liked && (message.IsDeleted || message.Held) {
			return commit.Result{}, errNoMessage
		}
		if err := checkBans(viewer, place); err != nil {
			return commit.Result{}, err
		}
		place.Tx.Like(domain.Like{MessageID: message.MessageID, UserID: viewer.ID}, liked)
		return commit.ResultOf(message), nil
	})
	w.Shareable, w.Unlocked = true, true
	return s.submitMessage(ctx, w)
}

// eraseLikes takes back all of an erased user's likes.
func (s *Service) eraseLikes(ctx context.Context, user domain.UserID) error {
	return s.inSteps(ctx, domain.Server, func(tx *commit.Tx) (bool, error) {
		liked, err := tx.NextLiked(ctx, user)
		for _, id := range liked {
			tx.Like(domain.Like{MessageID: id, UserID: user}, false)
		}
		return len(liked) == 0, err
	})
}
