package store

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

const notificationColumns = "user_id, number, kind, place, message_number, is_read"

var (
	notificationTable  = newTable[domain.Notification](notificationColumns)
	insertNotification = notificationTable.insert("notifications")
)

func notificationKey(n *domain.Notification) row { return row{n.UserID, n.Number} }

// Notifications returns those of a user's notifications that exist, by number.
func (r Reader) Notifications(ctx context.Context, user domain.UserID, numbers []int64) (map[int64]*domain.Notification, error) {
	found, err := all[*domain.Notification](ctx, r, queryEach("notifications",
		"SELECT "+notificationColumns+" FROM notifications WHERE user_id = $1 AND number = $2", keysUnder(user, numbers)))
	return index(found, func(n *domain.Notification) int64 { return n.Number }), err
}

// NotificationPage lists a user's notifications of one kind, or of all when kind is empty.
func (r Reader) NotificationPage(ctx context.Context, user domain.UserID, kind domain.ReminderKind, w domain.Window) (InboxPage[*domain.Notification], error) {
	list := keyset{from: "notifications WHERE user_id = $1", args: row{user, kind}, major: "number"}
	if kind != "" {
		list.from = "notifications WHERE user_id + 0 = $1 AND kind = $2"
		list.runs = unreadAndRead
	}
	return inboxPage(ctx, r, "notification_page", notificationTable, list, w)
}

// NotificationsAbout returns everyone's notifications about some messages of a place.
func (r Reader) NotificationsAbout(ctx context.Context, place domain.PlaceID, messages []int64) ([]*domain.Notification, error) {
	return all[*domain.Notification](ctx, r, queryEach("notifications_about",
		"SELECT "+notificationColumns+" FROM notifications WHERE place = $1 AND message_number = $2", keysUnder(place, messages)))
}

// DeleteNotifications removes from locked inboxes, and returns the notifications as they were last.
func (t Tx) DeleteNotifications(ctx context.Context, notifications []*domain.Notification) ([]*domain.Notification, error) {
	return all[*domain.Notification](ctx, t.Reader, queryEach("delete_notifications",
		"DELETE FROM notifications WHERE user_id = $1 AND number = $2 RETURNING "+notificationColumns, rowsOf(notifications, notificationKey)))
}

// markNotification takes rows from unreadKey.
const markNotification = "UPDATE notifications SET is_read = TRUE WHERE user_id = $1 AND number = $2 AND is_read = $3"

// unreadKey has the value of is_read after the key, since queryEach wants no condition on the table alone.
func unreadKey(user domain.UserID, number int64) row { return row{user, number, false} }

func unreadKeys(user domain.UserID, numbers []int64) rows {
	return rowsOf(domain.Distinct(numbers), func(number int64) row { return unreadKey(user, number) })
}

// MarkedRead is a notification that was unread.
type MarkedRead struct {
	Kind  domain.ReminderKind
	Place domain.PlaceID
}

// MarkRead marks what a NotificationsRead event describes, in a locked inbox.
func (t Tx) MarkRead(ctx context.Context, user domain.UserID, read domain.Event) ([]MarkedRead, error) {
	if read.Notifications != nil {
		return all[MarkedRead](ctx, t.Reader, queryEach("mark_read", markNotification+" RETURNING kind, place", unreadKeys(user, read.Notifications)))
	}
	condition, args := unread(user, read)
	return all[MarkedRead](ctx, t.Reader, query("mark_read", "UPDATE notifications SET is_read = TRUE WHERE "+condition+" RETURNING kind, place", args...))
}

// NthUnread returns the Through that narrows an event of one kind to its oldest n notifications, or zero if it has no more than that.
func (t Tx) NthUnread(ctx context.Context, user domain.UserID, read domain.Event, n int) (int64, error) {
	condition, args := unread(user, read)
	found, err := all[int64](ctx, t.Reader, query("mark_read",
		"SELECT "+throughColumn(read)+" FROM notifications WHERE "+condition+" ORDER BY 1 LIMIT 2 OFFSET $6", append(args, n-1)...))
	if len(found) < 2 {
		return 0, err
	}
	return found[0], nil
}

// unread returns the condition for what a NotificationsRead event without a list of numbers describes, and its five values.
func unread(user domain.UserID, read domain.Event) (condition string, args row) {
	switch {
	case read.Place != 0:
		condition = "user_id = $1 AND place = $4 AND NOT is_read"
	case read.Reminder != "":
		condition = "user_id + 0 = $1 AND kind = $2 AND is_read = FALSE"
	default:
		// Naming every kind lets the index on kind and number find the unread ones up to a number.
		condition = "user_id + 0 = $1 AND kind = ANY($3) AND is_read = FALSE"
	}
	if read.Through != 0 {
		condition += " AND " + throughColumn(read) + " <= $5"
	}
	return condition, row{user, read.Reminder, domain.ReminderKinds, read.Place, read.Through}
}

func throughColumn(read domain.Event) string {
	if read.Place != 0 {
		return "message_number"
	}
	return "number"
}
