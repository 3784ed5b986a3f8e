package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
)

// Chat is the direct messages between the viewer and one other user.
type Chat struct {
	place
	row *domain.Place
}

// ChatCursors are those of the list of a user's chats.
func ChatCursors(user domain.UserID) domain.Cursors {
	return domain.Cursors{Kind: domain.CursorChats, Owner: int64(user)}
}

func (s *Places) chat(row *domain.Place) *Chat {
	return &Chat{place: place{id: row.ID, places: s}, row: row}
}

// Chat needs the ID of one of the set's chats.
func (s *Places) Chat(ctx context.Context, id domain.PlaceID) (*Chat, error) {
	row, err := place{id: id, places: s}.load(ctx)
	if err != nil {
		return nil, err
	}
	return s.chat(row), nil
}

// Chats lists the viewer's chats.
func (l Loaders) Chats(ctx context.Context, w domain.Window) (*ChatConnection, error) {
	page, err := l.service.Chats(ctx, w)
	if err != nil {
		return nil, err
	}
	rows, err := l.service.Places(ctx, mapped(page.Items(), func(m *domain.Membership) domain.PlaceID { return m.Place }))
	if err != nil {
		return nil, err
	}
	places := l.knownPlaces(rows)
	connection := Connect(page, ChatCursors(share.Viewer(ctx).ID), func(m *domain.Membership) *Chat { return places.chat(rows[m.Place]) })
	connection.count = l.service.ChatCount
	return connection, nil
}

// EdgeAt returns the chat's edge in the viewer's list, where a message of that time puts it.
func (c *Chat) EdgeAt(ctx context.Context, activeAt domain.Time) *ChatEdge {
	membership := domain.Membership{Place: c.id, ActiveAt: activeAt}
	return &ChatEdge{Node: c, cursors: ChatCursors(share.Viewer(ctx).ID), position: membership.Position()}
}

func (c *Chat) GlobalID() string { return c.row.GlobalID() }

func (c *Chat) With(ctx context.Context) (*domain.User, error) {
	users, err := c.places.users(ctx)
	return users[c.row.Other(share.Viewer(ctx).ID)], err
}

func (c *Chat) UnreadCount(ctx context.Context) (int, error) {
	s := c.places
	memberships, err := once(&s.memo, "memberships", func() (map[domain.PlaceID]*domain.Membership, error) {
		return s.service.Memberships(ctx, s.ids)
	})
	if membership := memberships[c.id]; membership != nil {
		return membership.Unread, nil
	}
	return 0, err
}

// DirectMessage is a message in a chat.
type DirectMessage struct{ Item }

func AsDirectMessage(item Item) *DirectMessage { return &DirectMessage{item} }

func (m *DirectMessage) Chat(ctx context.Context) (*Chat, error) {
	return m.siblings.places.Chat(ctx, m.Place)
}
