package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
	"github.com/parley/parley/internal/store"
)

var (
	errGuest        = domain.Errorf(domain.CodeUnauthenticated, "sign in first")
	errErased       = domain.Errorf(domain.CodeUnauthenticated, "this token's user has been erased")
	errNotModerator = domain.Errorf(domain.CodeForbidden, "only a moderator may do this")
	errNotAdmin     = domain.Errorf(domain.CodeForbidden, "only an admin may do this")
)

// signedIn trusts the token. It is for writes, whose transaction checks that the user is not erased.
func signedIn(ctx context.Context) (domain.Viewer, error) {
	viewer := share.Viewer(ctx)
	if !viewer.SignedIn() {
		return viewer, errGuest
	}
	return viewer, nil
}

// member returns the signed-in viewer, unless they have been erased, with the head of their stream.
func (s *Service) member(ctx context.Context) (domain.Viewer, *domain.Inbox, error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return viewer, nil, err
	}
	inboxes, err := s.heads.Inboxes(ctx, viewer.ID)
	if err != nil {
		return viewer, nil, err
	}
	inbox := inboxes[viewer.ID]
	if inbox == nil || inbox.Erased {
		return viewer, nil, errErased
	}
	return viewer, inbox, nil
}

// moderator returns a viewer who moderates the post or room, or the whole site when place is zero.
func (s *Service) moderator(ctx context.Context, place domain.PlaceID) (domain.Viewer, error) {
	viewer, _, err := s.member(ctx)
	if err != nil {
		return viewer, err
	}
	moderates := viewer.ModeratesSite()
	if place != 0 {
		found, err := s.place(ctx, place, domain.PlacePost, domain.PlaceRoom)
		if err != nil {
			return viewer, err
		}
		moderates = viewer.Moderates(found)
	}
	if !moderates {
		return viewer, errNotModerator
	}
	bans, err := s.db.Bans(ctx, []domain.UserID{viewer.ID}, place)
	if err != nil {
		return viewer, err
	}
	return viewer, viewer.CheckBans(bans, place)
}

// Moderated returns which of the places the viewer may moderate now.
func (s *Service) Moderated(ctx context.Context, places []*domain.Place) (map[domain.PlaceID]bool, error) {
	viewer, moderated := share.Viewer(ctx), map[domain.PlaceID]bool{}
	var ids []domain.PlaceID
	for _, place := range places {
		if viewer.Moderates(place) {
			ids = append(ids, place.ID)
		}
	}
	if len(ids) == 0 {
		return moderated, nil
	}
	bans, err := s.db.Bans(ctx, []domain.UserID{viewer.ID}, ids...)
	for _, id := range ids {
		moderated[id] = viewer.StoppedBy(bans, id) == nil
	}
	return moderated, err
}

// writeAs runs a transaction outside any place, which the viewer's erasure cannot overtake.
func (s *Service) writeAs(ctx context.Context, viewer domain.Viewer, change func(store.Tx) error) error {
	return s.db.Write(ctx, func(tx store.Tx) error {
		held, err := tx.HoldWriters(ctx, []domain.UserID{viewer.ID})
		if err != nil {
			return err
		}
		if len(held) == 0 {
			return errErased
		}
		return change(tx)
	})
}
