package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
)

// Notification is one message that reminds the viewer.
type Notification struct {
	*domain.Notification
	Message Message
}

// NotificationCursors are those of the list of a user's notifications.
func NotificationCursors(user domain.UserID) domain.Cursors {
	return domain.Cursors{Kind: domain.CursorNotifications, Owner: int64(user)}
}

// Edge returns the notification's edge in its user's list.
func (n *Notification) Edge() *NotificationEdge {
	return &NotificationEdge{Node: n, cursors: NotificationCursors(n.UserID), position: n.Position()}
}

// Notifications lists the viewer's notifications of one kind, or of all when kind is empty.
func (l Loaders) Notifications(ctx context.Context, kind domain.ReminderKind, w domain.Window) (*NotificationConnection, error) {
	page, err := l.service.NotificationPage(ctx, kind, w)
	if err != nil {
		return nil, err
	}
	withMessage, err := l.notificationsWithMessages(ctx, page.Items())
	if err != nil {
		return nil, err
	}
	return Connect(page, NotificationCursors(share.Viewer(ctx).ID), withMessage), nil
}

func (l Loaders) notificationsWithMessages(ctx context.Context, all []*domain.Notification) (func(*domain.Notification) *Notification, error) {
	items, err := l.knownItems(ctx, mapped(all, (*domain.Notification).MessageID))
	return func(n *domain.Notification) *Notification {
		return &Notification{Notification: n, Message: AsMessage(items[n.MessageID()])}
	}, err
}

func (l Loaders) knownItems(ctx context.Context, ids []domain.MessageID) (map[domain.MessageID]Item, error) {
	return l.Places(domain.PlacesOf(ids)...).Messages(ctx, ids)
}
