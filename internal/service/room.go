package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// CreateRoom returns the room that has the key already, if there is one.
func (s *Service) CreateRoom(ctx context.Context, title string, key, idempotencyKey *string) (domain.PlaceID, error) {
	viewer, err := signedIn(ctx)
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
	receipt, err := newReceipt(viewer.ID, idempotencyKey, string(domain.TypeRoom), title, orEmpty(key))
	if err != nil {
		return 0, err
	}
	result, err := s.writeLimited(ctx, change{
		place: room.ID, create: room, by: viewer, receipt: receipt,
		apply: func(_ context.Context, u *unit) (outcome, error) {
			return outcome{id: domain.MessageID{Place: room.ID}}, u.checkWriter(viewer)
		},
	})
	return result.id.Place, err
}

// AddComment writes in a room.
func (s *Service) AddComment(ctx context.Context, draft Draft, room domain.PlaceID) (*domain.Message, error) {
	comment, c, err := s.prepare(ctx, domain.MessageComment, draft, room)
	if err != nil {
		return nil, err
	}
	c.place, c.missing = room, errNoRoom
	c.apply = func(_ context.Context, u *unit) (outcome, error) { return u.add(c.by, comment) }
	return s.writeMessage(ctx, c)
}

// ViewerCounts returns how many connections watch each room.
func (s *Service) ViewerCounts(ctx context.Context, rooms []domain.PlaceID) map[domain.PlaceID]int {
	return s.presence.Viewers(ctx, rooms)
}

var errNoRoom = domain.NotFound("room")
