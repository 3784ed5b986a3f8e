package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/service"
)

// Users is a set of sibling users.
type Users struct {
	service *service.Service
	ids     []domain.UserID

	profiles  once[map[domain.UserID]*domain.User]
	reminders once[map[domain.UserID][]*domain.Reminder]
}

// NewUsers reads nothing until it is needed.
func NewUsers(s *service.Service, ids ...domain.UserID) *Users { return &Users{service: s, ids: ids} }

// Profile returns an erased user's too.
func (s *Users) Profile(ctx context.Context, id domain.UserID) (*domain.User, error) {
	profiles, err := s.profiles.get(func() (map[domain.UserID]*domain.User, error) { return s.service.Users(ctx, s.ids) })
	return profiles[id], err
}

// Reminders is for siblings that came from the list of who is online.
func (s *Users) Reminders(ctx context.Context, id domain.UserID) ([]*domain.Reminder, error) {
	reminders, err := s.reminders.get(func() (map[domain.UserID][]*domain.Reminder, error) { return s.service.RemindersOf(ctx, s.ids) })
	return reminders[id], err
}
