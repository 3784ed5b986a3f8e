package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
)

// OnlineUser is a user whom an admin sees online.
type OnlineUser struct {
	User       *domain.User
	LastSeenAt domain.Time
	reminders  func(context.Context) (map[domain.UserID][]*domain.Reminder, error)
}

// OnlineUserCursors are those of the list of who is online.
var OnlineUserCursors = domain.Cursors{Kind: domain.CursorOnlineUsers}

// OnlineUsers lists who is online.
func (l Loaders) OnlineUsers(ctx context.Context, w domain.Window) (*OnlineUserConnection, error) {
	page, err := l.service.OnlineUsers(ctx, w)
	if err != nil {
		return nil, err
	}
	ids := mapped(page.Items(), func(u *domain.OnlineUser) domain.UserID { return u.User })
	users, err := l.service.Users(ctx, ids)
	if err != nil {
		return nil, err
	}
	var siblings memo
	reminders := func(ctx context.Context) (map[domain.UserID][]*domain.Reminder, error) {
		return once(&siblings, "reminders", func() (map[domain.UserID][]*domain.Reminder, error) { return l.service.RemindersOf(ctx, ids) })
	}
	return Connect(page, OnlineUserCursors, func(u *domain.OnlineUser) *OnlineUser {
		return &OnlineUser{User: users[u.User], LastSeenAt: u.LastSeenAt, reminders: reminders}
	}), nil
}

func (u *OnlineUser) Reminders(ctx context.Context) ([]*domain.Reminder, error) {
	reminders, err := u.reminders(ctx)
	return reminders[u.User.ID], err
}

// BlockCursors are those of the list of whom a user has blocked.
func BlockCursors(user domain.UserID) domain.Cursors {
	return domain.Cursors{Kind: domain.CursorBlockedUsers, Owner: int64(user)}
}

// BlockedUsers lists whom the viewer has blocked.
func (l Loaders) BlockedUsers(ctx context.Context, w domain.Window) (*UserConnection, error) {
	page, err := l.service.Blocks(ctx, w)
	if err != nil {
		return nil, err
	}
	users, err := l.service.Users(ctx, mapped(page.Items(), func(b *domain.Block) domain.UserID { return b.Blocked }))
	return Connect(page, BlockCursors(share.Viewer(ctx).ID), func(b *domain.Block) *domain.User { return users[b.Blocked] }), err
}
