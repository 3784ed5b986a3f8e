package store

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// roomChunk is how many rows of a deleted room one transaction takes away.
const roomChunk = 1000

// RemindersOf returns some of the notifications and notices that are about a place's messages.
func (r Reader) RemindersOf(ctx context.Context, place domain.PlaceID) ([]*domain.Notification, []domain.NoticeID, error) {
	limit := blindLimit(domain.MaxEventIDs, 0)
	notifications, err := all[*domain.Notification](ctx, r, query("delete_room",
		"SELECT "+notificationColumns+" FROM notifications WHERE place = ? ORDER BY message_number ?", place, limit))
	if err != nil {
		return nil, nil, err
	}
	notices, err := all[domain.NoticeID](ctx, r, query("delete_room",
		"SELECT user_id, number FROM notices WHERE about_place = ? AND about_place <> 0 ORDER BY about_number ?", place, limit))
	return notifications, notices, err
}

// EraseRoom deletes some of the rows of a deleted room that is locked, and reports whether none is left.
func (t Tx) EraseRoom(ctx context.Context, room domain.PlaceID) (finished bool, _ error) {
	match := "rowid IN (SELECT rowid FROM ? ?)"
	if t.dialect == postgresDialect {
		match = "ctid = ANY (ARRAY (SELECT ctid FROM ? ?))"
	}
	for _, table := range []struct{ name, order string }{
		{"reviews", "number"}, {"reports", "number"}, {"bans", "created_at"}, {"messages", "number"},
		{"reactions", "number"}, {"reaction_counts", "number"}, {"milestones", "at"},
	} {
		first := part(table.name+" WHERE place = ? ORDER BY "+table.order, room)
		deleted, err := t.exec(ctx, query("delete_room", "DELETE FROM "+table.name+" WHERE "+match, first, blindLimit(roomChunk, 0)))
		if err != nil || deleted == roomChunk {
			return false, err
		}
	}
	return true, nil
}
