package service

import (
	"context"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/domain"
)

func newPlace(owner domain.Viewer, kind domain.PlaceKind, key *string) (*domain.Place, error) {
	place := &domain.Place{ID: domain.PlaceID(domain.RandomID()), Kind: kind, Key: key, Owner: owner.ID}
	if key == nil {
		return place, nil
	}
	if !owner.IsAdmin() {
		return nil, domain.Errorf(domain.CodeForbidden, "only an admin may set a key")
	}
	place.ID = domain.KeyedPlaceID(kind, *key)
	return place, domain.CheckKey("key", *key, domain.MaxKeySize)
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
