package service

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
)

const (
	// profileLag is how long another node's change to a profile can go unseen.
	profileLag        = 2 * time.Second
	maxCachedProfiles = 50_000
)

var errNoUser = domain.NotFound("user")

func newProfileCache() *otter.Cache[domain.UserID, *domain.User] {
	return otter.Must(&otter.Options[domain.UserID, *domain.User]{
		MaximumSize:      maxCachedProfiles,
		ExpiryCalculator: otter.ExpiryWriting[domain.UserID, *domain.User](profileLag),
	})
}

// Users returns the profiles that exist, erased ones included.
func (s *Service) Users(ctx context.Context, ids []domain.UserID) (map[domain.UserID]*domain.User, error) {
	users := make(map[domain.UserID]*domain.User, len(ids))
	var missing []domain.UserID
	for _, id := range ids {
		if user, cached := s.profiles.GetIfPresent(id); cached {
			users[id] = user
		} else if id != 0 {
			missing = append(missing, id)
		}
	}
	found, err := s.db.Users(share.Covered(ctx), distinct(missing))
	for id, user := range found {
		users[id] = user
		s.profiles.Set(id, user)
	}
	return users, err
}

// User returns a profile as it is now, or NOT_FOUND if it is erased.
func (s *Service) User(ctx context.Context, id domain.UserID) (*domain.User, error) {
	users, err := s.db.Users(ctx, []domain.UserID{id})
	if err == nil && (users[id] == nil || users[id].Erased) {
		return nil, errNoUser
	}
	return users[id], err
}

// UserBySubject is for signed-in users, and returns nil for an unknown subject.
func (s *Service) UserBySubject(ctx context.Context, subject string) (*domain.User, error) {
	if _, _, err := s.member(ctx); err != nil {
		return nil, err
	}
	if err := domain.CheckKey("subject", subject, domain.MaxSubjectSize); err != nil {
		return nil, err
	}
	return s.db.UserBySubject(ctx, subject)
}

// SubjectOf is empty for everyone but that user and admins.
func (s *Service) SubjectOf(ctx context.Context, user *domain.User) string {
	if viewer := share.Viewer(ctx); viewer.ID == user.ID || viewer.IsAdmin() {
		return user.Subject
	}
	return ""
}

// Viewer returns nil for a guest.
func (s *Service) Viewer(ctx context.Context) (*domain.Viewer, error) {
	if !share.Viewer(ctx).SignedIn() {
		return nil, nil
	}
	viewer, _, err := s.member(ctx)
	return &viewer, err
}

// OnlineUsers is for admins.
func (s *Service) OnlineUsers(ctx context.Context, w domain.Window) (page domain.Page[*domain.OnlineUser], err error) {
	viewer, _, err := s.member(ctx)
	if err != nil {
		return page, err
	}
	if !viewer.IsAdmin() {
		return page, errNotAdmin
	}
	return s.presence.Online(ctx, w), nil
}
