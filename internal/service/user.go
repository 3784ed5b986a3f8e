package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

// UsersByName is for signed-in users. Those who wrote in the place, unless it is zero, come first.
func (s *Service) UsersByName(ctx context.Context, prefix string, place domain.PlaceID, limit int) ([]*domain.User, error) {
	viewer, _, err := s.Access.Member(ctx)
	if err == nil && strings.TrimSpace(prefix) != "" {
		err = domain.CheckText("namePrefix", prefix, domain.MaxTitleLength)
	}
	if err = cmp.Or(err, domain.CheckCount("first", limit, domain.MaxPageSize)); err != nil {
		return nil, err
	}
	var ids []domain.UserID
	if prefix = domain.FoldName(prefix); place != 0 {
		if _, err := s.Access.Place(ctx, place, domain.PlacePost, domain.PlaceRoom); err != nil {
			return nil, err
		}
		if ids, err = s.db.WritersByName(ctx, prefix, place, limit); err != nil {
			return nil, err
		}
	}
	others, err := s.db.UsersByName(ctx, prefix, !viewer.IsAdmin(), limit)
	if err != nil {
		return nil, err
	}
	for _, id := range others {
		if len(ids) < limit && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	users, err := s.Users(ctx, ids)
	return domain.Map(ids, func(id domain.UserID) *domain.User { return users[id] }), err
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
