package service

import (
	"context"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
)

var errNoRoom = domain.NotFound("room")

// CreateRoom is for signed-in users, and with a key for admins. It returns the room that has the key already, if there is one.
func (s *Service) CreateRoom(ctx context.Context, title string, key, idempotencyKey *string) (domain.PlaceID, error) {
	viewer, err := access.SignedIn(ctx)
	if err != nil {
		return 0, err
	}
	if err := domain.CheckText("title", title, domain.MaxTitleLength); err != nil {
		return 0, err
	}
	room, err := newPlace(viewer, domain.PlaceRoom, key)
	if err != nil {
		return 0, err
	}
	room.Title = title
	receipt, err := newReceipt(viewer.ID, idempotencyKey, string(domain.TypeRoom), title, or(key, ""))
	if err != nil {
		return 0, err
	}
	result, err := s.submit(ctx, writing, commit.Write{
		Actor: viewer.Actor(), Place: room.ID, Create: room, Receipt: receipt,
		Apply: func(_ context.Context, place *commit.Place) (commit.Result, error) {
			return commit.Result{ID: domain.MessageID{Place: room.ID}}, checkWriter(viewer, place)
		},
	})
	return result.ID.Place, err
}

// AddComment is for signed-in users.
func (s *Service) AddComment(ctx context.Context, draft Draft, room domain.PlaceID) (*domain.Message, error) {
	comment, w, err := s.prepare(ctx, domain.MessageComment, draft, room)
	if err != nil {
		return nil, err
	}
	w.Place, w.Missing = room, errNoRoom
	w.Apply = func(ctx context.Context, place *commit.Place) (commit.Result, error) {
		return s.add(ctx, place, w.Actor.Viewer, comment)
	}
	return s.submitMessage(ctx, w)
}
