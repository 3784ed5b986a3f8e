package model

import (
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

// Notification is one message that reminds the viewer.
type Notification struct {
	*domain.Notification
	Message Message
}

func NewNotification(n *domain.Notification, about loaders.Message) *Notification {
	return &Notification{Notification: n, Message: NewMessage(about)}
}

// Edge returns the notification's edge in its user's list.
func (n *Notification) Edge() *NotificationEdge {
	return &NotificationEdge{Node: n, cursors: domain.CursorNotifications.Of(int64(n.UserID)), position: n.Position()}
}
