package service

import (
	"cmp"
	"context"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/scope"
)

// newPlace returns a place for the actor to own. Only an admin's request may give it a key.
func newPlace(ctx context.Context, owner domain.Actor, kind domain.PlaceKind, key *string) (*domain.Place, error) {
	place := &domain.Place{ID: domain.PlaceID(domain.RandomID()), Kind: kind, Key: key, Owner: owner.ID}
	if key == nil {
		return place, nil
	}
	place.ID = domain.KeyedPlaceID(kind, *key)
	return place, cmp.Or(access.RequireAdmin(scope.Viewer(ctx), "a key"), domain.CheckKey("key", *key, domain.MaxKeySize))
}

// checkHostData is for the data of a room or a user, which only admins set.
func (s *Service) checkHostData(ctx context.Context, viewer domain.Viewer) error {
	if err := access.RequireAdmin(viewer, "data"); err != nil {
		return err
	}
	return s.db.RequireUpgraded(ctx, "data")
}

// PlacePage is for anyone. It lists posts or rooms.
func (s *Service) PlacePage(ctx context.Context, kind domain.PlaceKind, w domain.Window) (domain.Page[*domain.Place], access.Readable, error) {
	page, err := s.db.PlacePage(ctx, kind, w)
	if err != nil {
		return page, access.Readable{}, err
	}
	readable, err := s.Access.Among(ctx, page.Items())
	return page, readable, err
}

// PlaceCount is for anyone. It counts posts or rooms.
func (s *Service) PlaceCount(ctx context.Context, kind domain.PlaceKind) (int, error) {
	return s.db.PlaceCount(ctx, kind)
}
