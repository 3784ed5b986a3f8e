package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// Room is a live chat.
type Room struct {
	place
	row *domain.Place
}

// RoomCursors are those of the list of all rooms.
var RoomCursors = domain.Cursors{Kind: domain.CursorRooms}

func (s *Places) room(row *domain.Place) *Room {
	return &Room{place: place{id: row.ID, places: s}, row: row}
}

// Room needs the ID of one of the set's rooms.
func (s *Places) Room(ctx context.Context, id domain.PlaceID) (*Room, error) {
	row, err := place{id: id, places: s}.load(ctx)
	if err != nil {
		return nil, err
	}
	return s.room(row), nil
}

// Rooms lists all rooms.
func (l Loaders) Rooms(ctx context.Context, w domain.Window) (*RoomConnection, error) {
	page, places, err := l.placePage(ctx, domain.PlaceRoom, w)
	connection := Connect(page, RoomCursors, places.room)
	connection.count = func(ctx context.Context) (int, error) { return l.service.PlaceCount(ctx, domain.PlaceRoom) }
	return connection, err
}

// Edge returns the room's edge among all rooms.
func (r *Room) Edge() *RoomEdge {
	return &RoomEdge{Node: r, cursors: RoomCursors, position: r.row.Position()}
}

func (r *Room) GlobalID() string       { return r.row.GlobalID() }
func (r *Room) Title() string          { return r.row.Title }
func (r *Room) CreatedAt() domain.Time { return r.row.CreatedAt }

func (r *Room) Host(ctx context.Context) (*domain.User, error) {
	users, err := r.places.users(ctx)
	return present(users[r.row.Owner]), err
}

func (r *Room) ViewerCount(ctx context.Context) (int, error) {
	s := r.places
	counts, err := once(&s.memo, "viewerCounts", func() (map[domain.PlaceID]int, error) { return s.service.ViewerCounts(ctx, s.ids), nil })
	return counts[r.id], err
}

func (r *Room) PinnedComment(ctx context.Context) (*Comment, error) {
	pinned, err := r.pinned(ctx)
	if pinned.Message == nil {
		return nil, err
	}
	return AsComment(pinned), nil
}

// Comment is a message in a room.
type Comment struct{ Item }

func AsComment(item Item) *Comment { return &Comment{item} }

func (c *Comment) Room(ctx context.Context) (*Room, error) {
	return c.siblings.places.Room(ctx, c.Place)
}
