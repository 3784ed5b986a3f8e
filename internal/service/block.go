package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// SetUserBlocked stops or allows another user's direct messages and reminders to the viewer.
func (s *Service) SetUserBlocked(ctx context.Context, id domain.UserID, blocked bool) (*domain.User, error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return nil, err
	}
	if id == viewer.ID {
		return nil, domain.Invalid("userId", "is yourself")
	}
	user, err := s.User(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := s.allowance.spend(ctx, viewer); err != nil {
		return nil, err
	}
	return user, s.writeAs(ctx, viewer, func(tx store.Tx) error { return tx.SetBlocked(ctx, viewer.ID, id, blocked) })
}

// Blocks lists whom the viewer has blocked.
func (s *Service) Blocks(ctx context.Context, w domain.Window) (page domain.Page[*domain.Block], err error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return page, err
	}
	if page, err = s.db.BlockPage(ctx, viewer.ID, w); err != nil {
		return page, err
	}
	page.Total, err = s.db.BlockCount(ctx, viewer.ID)
	return page, err
}
