package service

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// lockedInboxes changes notifications and their counts together. An erased user's inbox is not among them.
type lockedInboxes struct {
	tx          store.Tx
	byUser      map[domain.UserID]*domain.Inbox
	memberships map[store.Writer]*domain.Membership
	events      []domain.Event
}

func lockInboxes(ctx context.Context, tx store.Tx, users []domain.UserID) (*lockedInboxes, error) {
	byUser, err := tx.LockInboxes(ctx, users)
	return &lockedInboxes{tx: tx, byUser: byUser, memberships: map[store.Writer]*domain.Membership{}}, err
}

func (l *lockedInboxes) all() []*domain.Inbox { return slices.Collect(maps.Values(l.byUser)) }

// emit reports false for an erased user.
func (l *lockedInboxes) emit(user domain.UserID, event domain.Event) bool {
	inbox := l.byUser[user]
	if inbox == nil {
		return false
	}
	inbox.Head++
	event.Stream, event.Seq = user.Stream(), inbox.Head
	l.events = append(l.events, event)
	return true
}

// membership returns what is to be added to a user's side of a chat.
func (l *lockedInboxes) membership(user domain.UserID, chat domain.PlaceID) *domain.Membership {
	key := store.Writer{UserID: user, Place: chat}
	if l.memberships[key] == nil {
		l.memberships[key] = &domain.Membership{UserID: user, Place: chat}
	}
	return l.memberships[key]
}

func (l *lockedInboxes) count(user domain.UserID, kind domain.ReminderKind, place domain.PlaceID, change domain.Tally) {
	tallies := l.byUser[user].Tallies
	tallies[kind] = domain.Tally{Unread: tallies[kind].Unread + change.Unread, Total: tallies[kind].Total + change.Total}
	if kind == domain.RemindMessage {
		l.membership(user, place).Unread += change.Unread
	}
}

func (l *lockedInboxes) notify(ctx context.Context, reminders []reminder) error {
	var notifications []*domain.Notification
	for _, r := range reminders {
		event := domain.Event{Kind: domain.EventNotificationAdded, Reminder: r.kind, Place: r.about.Place, Messages: []int64{r.about.Number}}
		if l.emit(r.to, event) {
			l.count(r.to, r.kind, r.about.Place, domain.Tally{Unread: 1, Total: 1})
			notifications = append(notifications, &domain.Notification{
				UserID: r.to, Number: l.byUser[r.to].Head, Kind: r.kind, Place: r.about.Place, MessageNumber: r.about.Number,
			})
		}
	}
	return l.tx.InsertNotifications(ctx, notifications)
}

// retract removes notifications that are all about one place.
func (l *lockedInboxes) retract(ctx context.Context, notifications []*domain.Notification) error {
	// They are counted as the deletion finds them: some may have been read since they were looked up.
	removed, err := l.tx.DeleteNotifications(ctx, slices.DeleteFunc(notifications, func(n *domain.Notification) bool { return l.byUser[n.UserID] == nil }))
	numbers := map[domain.UserID][]int64{}
	for _, n := range removed {
		change := domain.Tally{Unread: -1, Total: -1}
		if n.IsRead {
			change.Unread = 0
		}
		l.count(n.UserID, n.Kind, n.Place, change)
		numbers[n.UserID] = append(numbers[n.UserID], n.Number)
	}
	for user, gone := range numbers {
		l.emit(user, domain.Event{Kind: domain.EventNotificationsRemoved, Place: removed[0].Place, Notifications: distinct(gone)})
	}
	return err
}

func (l *lockedInboxes) store(ctx context.Context) error {
	if err := l.tx.SaveInboxes(ctx, l.all()); err != nil {
		return err
	}
	return l.tx.MoveMemberships(ctx, slices.Collect(maps.Values(l.memberships)))
}
