package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
	"github.com/parley/parley/internal/store"
)

// SetLiked does not lock the place, so a popular reply holds up no write to its post.
func (s *Service) SetLiked(ctx context.Context, id domain.GlobalID, liked bool) (*domain.Message, error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return nil, err
	}
	message, err := s.message(ctx, id)
	if err != nil {
		return nil, err
	}
	if liked && (message.IsDeleted || message.Held) {
		return nil, errNoMessage
	}
	if err := s.allowance.spend(ctx, viewer); err != nil {
		return nil, err
	}
	return message, s.writeAs(ctx, viewer, func(tx store.Tx) error {
		bans, err := tx.Bans(ctx, []domain.UserID{viewer.ID}, message.Place)
		if err != nil {
			return err
		}
		if err := viewer.CheckBans(bans, message.Place); err != nil {
			return err
		}
		return tx.SetLiked(ctx, viewer.ID, message.MessageID, liked)
	})
}

// LikeCounts leaves out the messages that nobody has liked.
func (s *Service) LikeCounts(ctx context.Context, ids []domain.MessageID) (map[domain.MessageID]int, error) {
	return s.db.LikeCounts(ctx, ids)
}

// Liked returns which of the messages the viewer likes.
func (s *Service) Liked(ctx context.Context, ids []domain.MessageID) (map[domain.MessageID]bool, error) {
	viewer := share.Viewer(ctx)
	if !viewer.SignedIn() {
		return map[domain.MessageID]bool{}, nil
	}
	return s.db.LikedBy(ctx, viewer.ID, ids)
}
