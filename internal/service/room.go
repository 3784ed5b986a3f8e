package service

import (
	"context"
	"fmt"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
)

var errNoRoom = domain.NotFound("room")

// RoomDraft is a room as it is asked for. All but its title, its space and the idempotency key are for admins.
type RoomDraft struct {
	Title          string
	Key            *string
	Data           domain.JSON
	Host           *domain.UserID
	Space          domain.PlaceID
	IdempotencyKey *string
}

// CreateRoom is for signed-in users. It returns the room that has the key already, if there is one.
func (s *Service) CreateRoom(ctx context.Context, draft RoomDraft) (domain.PlaceID, error) {
	viewer, err := access.SignedIn(ctx)
	if err != nil {
		return 0, err
	}
	if viewer.IsVisitor {
		return 0, access.ErrVisitor
	}
	if err := domain.CheckText("title", draft.Title, domain.MaxTitleLength); err != nil {
		return 0, err
	}
	host, err := s.actingFor(ctx, viewer, "hostId", draft.Host)
	if err == nil && draft.Data != "" {
		err = s.checkHostData(ctx, viewer)
	}
	if err != nil {
		return 0, err
	}
	room, err := s.newPlace(ctx, host, domain.PlaceRoom, draft.Key, draft.Space)
	if err != nil {
		return 0, err
	}
	room.Title, room.Data = draft.Title, draft.Data
	digested := []string{string(domain.TypeRoom), draft.Title, or(draft.Key, "")}
	// Without these, the digest is the one that the first release makes.
	if draft.Data != "" || host.Agent != 0 || draft.Space != 0 {
		digested = append(digested, fmt.Sprint(host.ID, draft.Space), string(draft.Data))
	}
	receipt, err := newReceipt(viewer.ID, draft.IdempotencyKey, digested...)
	if err != nil {
		return 0, err
	}
	result, err := s.submit(ctx, writing, commit.Write{
		Actor: host, Place: room.ID, Create: room, Receipt: receipt, Missing: access.ErrNoPlace,
		Apply: func(_ context.Context, place *commit.Place) (commit.Result, error) {
			return commit.Result{ID: domain.MessageID{Place: room.ID}}, checkCreator(host, place)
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
	return s.submitChecked(ctx, s.checkNew(w, &comment), w)
}
