package model

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

// Room is a live chat.
type Room struct {
	place
	row *domain.Place
}

func NewRoom(places *loaders.Places, row *domain.Place) *Room {
	return &Room{place: place{id: row.ID, places: places}, row: row}
}

// LoadRoom needs the ID of one of the set's rooms.
func LoadRoom(ctx context.Context, places *loaders.Places, id domain.PlaceID) (*Room, error) {
	return fromRow(ctx, place{id: id, places: places}, func(row *domain.Place) *Room { return NewRoom(places, row) })
}

// Edge returns the room's edge among all rooms.
func (r *Room) Edge() *RoomEdge {
	return &RoomEdge{Node: r, cursors: domain.CursorRooms.Of(0), position: r.row.Position()}
}

func (r *Room) GlobalID() string                    { return r.row.GlobalID() }
func (r *Room) Title() string                       { return r.row.Title }
func (r *Room) Data() domain.JSON                   { return r.row.Data }
func (r *Room) CreatedAt() domain.Time              { return r.row.CreatedAt }
func (r *Room) ViewerCount(ctx context.Context) int { return r.places.ViewerCount(ctx, r.id) }

func (r *Room) Host(ctx context.Context) (*User, error) {
	host, err := r.places.User(ctx, r.row.Owner)
	return unlessErased(host), err
}

func (r *Room) Viewers(ctx context.Context, first int) ([]*User, error) {
	return firstUsers(first, func() ([]*domain.User, error) { return r.places.Watchers(ctx, r.row, first) })
}

func (r *Room) PinnedComment(ctx context.Context) (*Comment, error) {
	return pinned(ctx, r.place, NewComment)
}

func (r *Room) ViewerHeldComments(ctx context.Context, first int) ([]*Comment, error) {
	return ownHeld(ctx, r.place, first, NewComment)
}

// Comment is a message in a room.
type Comment struct{ message }

func NewComment(m loaders.Message) *Comment { return &Comment{messageOf(m)} }

func (c *Comment) Room(ctx context.Context) (*Room, error) {
	return LoadRoom(ctx, c.siblings.Places, c.Place)
}

func (c *Comment) ReplyTo(ctx context.Context) (*Comment, error) {
	if !c.HasParent() {
		return nil, nil
	}
	parent, err := c.siblings.Parent(ctx, c.Message)
	if parent.Message == nil {
		return nil, err
	}
	return NewComment(parent), nil
}
