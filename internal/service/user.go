package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/scope"
)

var errNoUser = domain.NotFound("user")

// Users is for anyone. It returns the profiles that exist, erased ones included.
func (s *Service) Users(ctx context.Context, ids []domain.UserID) (map[domain.UserID]*domain.User, error) {
	return s.profiles.get(ctx, ids)
}

// User is for anyone. It returns a profile as it is now, or NOT_FOUND if it is erased.
func (s *Service) User(ctx context.Context, id domain.UserID) (*domain.User, error) {
	users, err := s.db.Users(ctx, []domain.UserID{id})
	if err == nil && (users[id] == nil || users[id].Erased) {
		return nil, errNoUser
	}
	return users[id], err
}

// UserBySubject is for signed-in users, and returns nil for an unknown subject.
func (s *Service) UserBySubject(ctx context.Context, subject string) (*domain.User, error) {
	if _, _, err := s.Access.Member(ctx); err != nil {
		return nil, err
	}
	if err := domain.CheckKey("subject", subject, domain.MaxSubjectSize); err != nil {
		return nil, err
	}
	users, err := s.db.UsersBySubject(ctx, []string{subject})
	return users[subject], err
}

// Viewer returns nil for a guest.
func (s *Service) Viewer(ctx context.Context) (*domain.Viewer, error) {
	if !scope.Viewer(ctx).SignedIn() {
		return nil, nil
	}
	viewer, _, err := s.Access.Member(ctx)
	return &viewer, err
}

// OnlineUsers is for admins.
func (s *Service) OnlineUsers(ctx context.Context, w domain.Window) (page domain.Page[*domain.OnlineUser], err error) {
	if _, err := s.Access.Admin(ctx); err != nil {
		return page, err
	}
	return s.Presence.Online(ctx, w), nil
}
