package store

import (
	"context"
	"fmt"

	"github.com/parley/parley/internal/domain"
)

// maxUnreadScan bounds the count of unread messages where blocked users wrote nearly all of them.
const maxUnreadScan = 20 * domain.MaxUnread

// unreadColumns is the select list of a domain.Unread, for a row "f" that has a user_id, a place and a read_at.
// The first unread message is the oldest, and an imported one's number says nothing of its age.
// A direct message from a blocked user came before the block, and counts as its notification does.
var unreadColumns = fmt.Sprintf(
	"(SELECT COUNT(*) FROM (%[1]s LIMIT %[2]d) AS counted) AS unread_count, COALESCE((%[1]s LIMIT 1), 0) AS first_unread",
	fmt.Sprintf(`
		SELECT later.number FROM (
			SELECT m.number, m.kind, m.author, m.created_at FROM messages m
			WHERE m.place = f.place AND m.created_at > f.read_at AND m.kind > 0 AND NOT m.is_deleted AND NOT m.held
			ORDER BY m.created_at, m.number LIMIT %d) AS later
		WHERE later.author <> f.user_id
			AND (later.kind = %d OR NOT EXISTS (SELECT 1 FROM user_blocks b WHERE b.user_id = f.user_id AND b.blocked = later.author))
		ORDER BY later.created_at, later.number`, maxUnreadScan, domain.MessageDirect),
	domain.MaxUnread)

// chatPosition is one row: the level and the position of the user $1 in the chat $2.
// The position is just before the oldest message that has an unread notification, or that came while the chat was muted.
const chatPosition = `
	SELECT $1 AS user_id, p.id AS place, COALESCE(own.level, 0) AS level, LEAST(COALESCE(own.read_at, p.last_at), COALESCE((
		SELECT (SELECT m.created_at - 1 FROM messages m WHERE m.place = n.place AND m.number = n.message_number)
		FROM notifications n WHERE n.user_id = $1 AND n.place = $2 AND NOT n.is_read ORDER BY n.message_number LIMIT 1), p.last_at)) AS read_at
	FROM places p LEFT JOIN followings own ON own.user_id = $1 AND own.place = $2 WHERE p.id = $2`

// Followed returns a user's level and unread count in some posts and rooms where they have set a level, and in some chats.
func (r Reader) Followed(ctx context.Context, user domain.UserID, places, chats []domain.PlaceID) ([]*domain.Followed, error) {
	columns := "f.user_id, f.place, f.level, " + unreadColumns
	inPlaces, err := all[*domain.Followed](ctx, r, queryEach("unread",
		"SELECT "+columns+" FROM followings f WHERE f.user_id = $1 AND f.place = $2", keysUnder(user, places)))
	if err != nil {
		return nil, err
	}
	inChats, err := all[*domain.Followed](ctx, r, queryEach("unread", "SELECT "+columns+" FROM ("+chatPosition+") AS f",
		rowsOf(chats, func(chat domain.PlaceID) row { return row{user, chat} })))
	return append(inPlaces, inChats...), err
}

// FollowedPlace is a post or a room in a user's list of those that they follow.
type FollowedPlace struct {
	domain.Place
	Level domain.FollowLevel
	domain.Unread
}

// Position returns the place's position in that list.
func (f *FollowedPlace) Position() domain.Position {
	return domain.Position{Major: int64(f.LastAt), Minor: int64(f.ID)}
}

// FollowedPage returns up to limit of the posts and rooms in which a user has one of the levels, most recently active first.
// It sorts them all, which is bounded, and spares every message an update of its followers' rows.
func (r Reader) FollowedPage(ctx context.Context, user domain.UserID, levels []domain.FollowLevel, before domain.Position, limit int) ([]*FollowedPlace, error) {
	return all[*FollowedPlace](ctx, r, query("followed_page", "SELECT "+placeColumns+", f.level, "+unreadColumns+`
		FROM (
			SELECT own.user_id, own.place, own.level, own.read_at FROM followings own CROSS JOIN places p
			WHERE own.user_id = $1 AND NOT own.is_chat AND own.level = ANY($2) AND p.id = own.place
				AND NOT (p.deleted AND p.kind = $3) AND (p.last_at, p.id) < ($4, $5)
			ORDER BY p.last_at DESC, p.id DESC LIMIT $6) AS f
		CROSS JOIN places WHERE id = f.place ORDER BY last_at DESC, id DESC`,
		user, levels, domain.PlaceRoom, before.Major, before.Minor, limit))
}

// RoomReceipts returns, for each room, the followers who have read furthest.
func (r Reader) RoomReceipts(ctx context.Context, rooms []domain.PlaceID, limit int) ([]domain.ReadReceipt, error) {
	return all[domain.ReadReceipt](ctx, r, queryEach("read_receipts", `
		SELECT user_id, place, read_at AS through FROM followings WHERE place = $1 AND has_read
		ORDER BY read_at DESC, user_id DESC LIMIT $2`, rowsOf(rooms, func(room domain.PlaceID) row { return row{room} }), limit))
}

// ChatReceipts returns how far some users have read in their chats. It leaves out those who have read nothing.
func (r Reader) ChatReceipts(ctx context.Context, ids []domain.FollowingID) ([]domain.ReadReceipt, error) {
	return all[domain.ReadReceipt](ctx, r, queryEach("read_receipts", `
		SELECT user_id, place, through FROM (
			SELECT f.user_id, f.place, (
				SELECT m.created_at FROM messages m
				WHERE m.place = f.place AND m.created_at <= f.read_at AND m.kind > 0 AND NOT m.is_deleted AND NOT m.held
				ORDER BY m.created_at DESC, m.number DESC LIMIT 1) AS through
			FROM (`+chatPosition+`) AS f) AS receipt
		WHERE through IS NOT NULL`, rowsOf(ids, followingKey)))
}

// Answered names the messages of a place, by their numbers, that a user has answered.
type Answered struct {
	domain.FollowingID
	From, Through int64
}

// MarkAnswered marks the notifications about answered messages, in locked inboxes, and returns those that were unread.
func (t Tx) MarkAnswered(ctx context.Context, answered []Answered) ([]*domain.Notification, error) {
	unread, err := all[*domain.Notification](ctx, t.Reader, queryEach("mark_answered",
		"SELECT "+notificationColumns+" FROM notifications WHERE user_id = $1 AND place = $2 AND message_number BETWEEN $3 AND $4 AND NOT is_read",
		rowsOf(answered, func(a Answered) row { return row{a.UserID, a.Place, a.From, a.Through} })))
	if err != nil {
		return nil, err
	}
	keys := rowsOf(unread, func(n *domain.Notification) row { return unreadKey(n.UserID, n.Number) })
	return all[*domain.Notification](ctx, t.Reader, queryEach("mark_answered", markNotification+" RETURNING "+notificationColumns, keys))
}

// MarkPlaceRead marks up to limit of a locked user's notifications about a place's messages up to a time, and returns them.
func (t Tx) MarkPlaceRead(ctx context.Context, id domain.FollowingID, through domain.Time, limit int) ([]*domain.Notification, error) {
	return all[*domain.Notification](ctx, t.Reader, query("mark_read", `
		UPDATE notifications SET is_read = TRUE WHERE user_id = $1 AND number IN (
			SELECT n.number FROM notifications n WHERE n.user_id = $1 AND n.place = $2 AND NOT n.is_read
				AND (SELECT m.created_at FROM messages m WHERE m.place = n.place AND m.number = n.message_number) <= $3
			LIMIT $4)
		RETURNING `+notificationColumns, id.UserID, id.Place, through, limit))
}
