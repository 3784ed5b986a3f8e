package store

import (
	"context"
	"slices"

	"github.com/parley/parley/internal/domain"
)

const inboxColumns = `id AS "user", (SELECT epoch FROM site) AS epoch, head, erased`

// InboxHeads returns the heads of the users' streams, without tallies.
func (r Reader) InboxHeads(ctx context.Context, users []domain.UserID) (map[domain.UserID]*domain.Inbox, error) {
	inboxes, err := allFor[*domain.Inbox](ctx, r, users, func(users []domain.UserID) statement {
		return query("heads", "SELECT "+inboxColumns+" FROM users WHERE id IN (?)", users)
	})
	return index(inboxes, func(i *domain.Inbox) domain.UserID { return i.User }), err
}

// Inboxes returns the users' tallies, each with the head that it shows.
func (r Reader) Inboxes(ctx context.Context, users []domain.UserID) (map[domain.UserID]*domain.Inbox, error) {
	type tally struct {
		domain.Inbox
		Kind domain.ReminderKind
		domain.Tally
	}
	tallies, err := allFor[*tally](ctx, r, users, func(users []domain.UserID) statement {
		return query("inboxes", "SELECT "+inboxColumns+`, COALESCE(kind, '') AS kind, COALESCE(unread, 0) AS unread, COALESCE(total, 0) AS total
			FROM users LEFT JOIN tallies ON user_id = id WHERE id IN (?)`, users)
	})
	inboxes := make(map[domain.UserID]*domain.Inbox, len(users))
	for _, one := range tallies {
		if inboxes[one.User] == nil {
			one.Tallies = make(map[domain.ReminderKind]domain.Tally)
			inboxes[one.User] = &one.Inbox
		}
		if one.Kind != "" {
			inboxes[one.User].Tallies[one.Kind] = one.Tally
		}
	}
	return inboxes, err
}

// LockInboxes locks users' streams in one order everywhere. Call it once, after any LockPlace.
func (t Tx) LockInboxes(ctx context.Context, users []domain.UserID) (map[domain.UserID]*domain.Inbox, error) {
	locked, err := allFor[domain.UserID](ctx, t.Reader, slices.Compact(slices.Sorted(slices.Values(users))), func(users []domain.UserID) statement {
		return query("lock_inboxes", "SELECT id FROM users WHERE id IN (?) AND NOT erased ORDER BY id"+t.dialect.lockWrite, users)
	})
	if err != nil {
		return nil, err
	}
	// A statement of its own: one that waited for a lock sees the other tables as they were before the wait.
	return t.Inboxes(ctx, locked)
}

// SaveInboxes stores the heads and tallies of locked inboxes.
func (t Tx) SaveInboxes(ctx context.Context, inboxes []*domain.Inbox) error {
	err := t.runFor(ctx, "save_heads",
		"WITH moved (id, head) AS (VALUES ?) UPDATE users SET head = moved.head FROM moved WHERE users.id = moved.id",
		rowsOf(inboxes, func(i *domain.Inbox) row { return row{i.User, i.Head} }))
	if err != nil {
		return err
	}
	var tallies rows
	for _, inbox := range inboxes {
		for kind, tally := range inbox.Tallies {
			tallies = append(tallies, row{inbox.User, kind, tally.Unread, tally.Total})
		}
	}
	return t.runFor(ctx, "save_tallies", `
		INSERT INTO tallies (user_id, kind, unread, total) VALUES ?
		ON CONFLICT (user_id, kind) DO UPDATE SET unread = excluded.unread, total = excluded.total`, tallies)
}
