package service

import (
	"context"
	"slices"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
	"github.com/parley/parley/internal/store"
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

// Places returns the places that the viewer may read, as they are now.
func (s *Service) Places(ctx context.Context, ids []domain.PlaceID) (map[domain.PlaceID]*domain.Place, error) {
	current, err := s.heads.Places(ctx, ids...)
	if err != nil {
		return nil, err
	}
	visible := make(map[domain.PlaceID]*domain.Place, len(ids))
	for _, id := range ids {
		switch place := current[id]; {
		case place == nil:
			share.Volatile(ctx)
		case place.Kind != domain.PlaceChat:
			share.DependsOn(ctx, id.Stream(), place.Version)
			visible[id] = place
		case share.Viewer(ctx).Enters(place):
			if _, _, err := s.member(ctx); err != nil {
				return nil, err
			}
			visible[id] = place
		}
	}
	return visible, nil
}

// place returns a place of one of the kinds, or NOT_FOUND.
func (s *Service) place(ctx context.Context, id domain.PlaceID, kinds ...domain.PlaceKind) (*domain.Place, error) {
	places, err := s.Places(ctx, []domain.PlaceID{id})
	if err != nil {
		return nil, err
	}
	if place := places[id]; place != nil && slices.Contains(kinds, place.Kind) {
		return place, nil
	}
	if len(kinds) > 1 {
		return nil, errNoPlace
	}
	return nil, domain.NotFound(string(kinds[0].Type()))
}

var errNoPlace = domain.NotFound("post or room")

// PlacePage lists posts or rooms.
func (s *Service) PlacePage(ctx context.Context, kind domain.PlaceKind, w domain.Window) (domain.Page[*domain.Place], error) {
	return s.db.PlacePage(ctx, kind, w)
}

// PlaceCount counts posts or rooms.
func (s *Service) PlaceCount(ctx context.Context, kind domain.PlaceKind) (int, error) {
	return s.db.PlaceCount(ctx, kind)
}

// NextWrites returns when slow mode lets the viewer write again, for the places where it does not now.
func (s *Service) NextWrites(ctx context.Context, places []*domain.Place) (map[domain.PlaceID]domain.Time, error) {
	viewer := share.Viewer(ctx)
	var slowed []store.Writer
	for _, place := range places {
		if viewer.SignedIn() && place.SlowModeSeconds > 0 && !viewer.Moderates(place) {
			slowed = append(slowed, store.Writer{UserID: viewer.ID, Place: place.ID})
		}
	}
	next := map[domain.PlaceID]domain.Time{}
	lastNumbers, err := s.db.LastNumbers(ctx, slowed)
	if err != nil || len(slowed) == 0 {
		return next, err
	}
	site, err := s.db.Site(ctx)
	for _, place := range places {
		if at := place.NextWriteAt(lastNumbers[store.Writer{UserID: viewer.ID, Place: place.ID}]); at > site.Now {
			next[place.ID] = at
		}
	}
	return next, err
}
