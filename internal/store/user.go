package store

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

const userColumns = "id, COALESCE(subject, '') AS subject, name, avatar_url, profile_url, profile_at, erased"

// Users returns the profiles that exist, erased ones included, with names that are fit to show.
func (r Reader) Users(ctx context.Context, ids []domain.UserID) (map[domain.UserID]*domain.User, error) {
	users, err := allFor[*domain.User](ctx, r, ids, func(ids []domain.UserID) statement {
		return query("users", "SELECT "+userColumns+" FROM users WHERE id IN (?)", ids)
	})
	for _, user := range users {
		user.CleanName()
	}
	return index(users, func(u *domain.User) domain.UserID { return u.ID }), err
}

// UserBySubject returns nil for an unknown subject. The name is fit to show.
func (r Reader) UserBySubject(ctx context.Context, subject string) (*domain.User, error) {
	user, err := first[*domain.User](ctx, r, query("user_by_subject", "SELECT "+userColumns+" FROM users WHERE subject = ?", subject))
	user.CleanName()
	return user, err
}

// SaveProfile creates the subject's user, or updates one whose profile is no newer.
func (t Tx) SaveProfile(ctx context.Context, u *domain.User) error {
	return t.run(ctx, query("save_profile", `
		INSERT INTO users (id, subject, name, avatar_url, profile_url, profile_at) VALUES ?
		ON CONFLICT (subject) DO UPDATE
		SET name = excluded.name, avatar_url = excluded.avatar_url, profile_url = excluded.profile_url, profile_at = excluded.profile_at
		WHERE users.profile_at <= excluded.profile_at`,
		row{u.ID, u.Subject, u.Name, u.AvatarURL, u.ProfileURL, u.ProfileAt}))
}

// HoldWriters returns those of the users who may write at all, in order, and keeps StopWriter from them until the commit.
func (t Tx) HoldWriters(ctx context.Context, ids []domain.UserID) ([]*domain.User, error) {
	return allFor[*domain.User](ctx, t.Reader, ids, t.holdWriters)
}

func (t Tx) holdWriters(ids []domain.UserID) statement {
	return query("hold_writers", "SELECT "+userColumns+" FROM users WHERE id IN (?) AND NOT erased ORDER BY id"+t.dialect.lockShared, ids)
}

// StopWriter waits for a user's writes in flight and holds off new ones. It returns nil for an unknown user.
func (t Tx) StopWriter(ctx context.Context, id domain.UserID) (*domain.User, error) {
	find := "SELECT " + userColumns + " FROM users WHERE id = ?"
	user, err := first[*domain.User](ctx, t.Reader, query("stop_writer", find, id))
	if user == nil {
		return nil, err
	}
	// It never queues for the row: LockInboxes would queue behind it, holding inboxes that the user's writes wait for.
	if user, err = first[*domain.User](ctx, t.Reader, query("stop_writer", find+t.dialect.tryLockExclusive, id)); user == nil && err == nil {
		return nil, errBusy
	}
	return user, err
}
