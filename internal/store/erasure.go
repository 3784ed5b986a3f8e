package store

import (
	"context"
	"time"

	"github.com/parley/parley/internal/domain"
)

// Erasure is what remains of an erased subject.
type Erasure struct {
	UserID   domain.UserID
	ErasedAt domain.Time
}

func subjectDigest(subject string) int64 { return domain.DerivedID("subject", subject) }

// Erasure returns nil for a subject that was never erased.
func (r Reader) Erasure(ctx context.Context, subject string) (*Erasure, error) {
	return first[*Erasure](ctx, r, query("erasure", "SELECT user_id, erased_at FROM erased_subjects WHERE digest = ?", subjectDigest(subject)))
}

// RecentlyErased returns the users who could sign in until they were erased, less than age ago.
func (r Reader) RecentlyErased(ctx context.Context, age time.Duration) ([]domain.UserID, error) {
	return all[domain.UserID](ctx, r, query("jobs",
		"SELECT user_id FROM erased_subjects WHERE erased_at > (SELECT "+r.dialect.now+" - ?)", age.Microseconds()))
}

// EraseProfile clears a stopped writer's profile, after which they can write no more.
func (t Tx) EraseProfile(ctx context.Context, u *domain.User) error {
	err := t.run(ctx, query("erase_profile",
		"UPDATE users SET subject = NULL, name = ?, avatar_url = NULL, profile_url = NULL, profile_at = 0, erased = TRUE WHERE id = ?",
		domain.ErasedName, u.ID))
	if err != nil || u.Subject == "" {
		return err
	}
	return t.run(ctx, query("erase_subject", `
		INSERT INTO erased_subjects (digest, user_id, erased_at) VALUES ?
		ON CONFLICT (digest) DO UPDATE SET user_id = excluded.user_id, erased_at = excluded.erased_at`,
		row{subjectDigest(u.Subject), u.ID, part(t.dialect.now)}))
}

// InheritBans moves bans and others' blocks to the user that an erased subject comes back as, so that erasure is no way out of them.
func (t Tx) InheritBans(ctx context.Context, erased, returned domain.UserID) error {
	return t.run(ctx,
		query("inherit_bans", "UPDATE bans SET user_id = ? WHERE user_id = ?", returned, erased),
		query("inherit_bans", "UPDATE blocks SET blocked = ? WHERE blocked = ?", returned, erased))
}

// EraseTraces deletes all of an erased user's rows but their messages and likes, and the bans and blocks against them. It is safe to repeat.
func (s *Store) EraseTraces(ctx context.Context, user domain.UserID) error {
	for _, table := range []struct{ name, owner, key string }{
		{"notifications", "user_id", "number"}, {"memberships", "user_id", "place"}, {"receipts", "user_id", "key"},
		{"blocks", "user_id", "blocked"}, {"tallies", "user_id", "kind"},
	} {
		owned := part(table.name+" WHERE "+table.owner+" = ?", user)
		deletion := query("erase_traces", "DELETE FROM ? AND "+table.key+" IN (SELECT "+table.key+" FROM ? LIMIT ?)", owned, owned, pruneChunk)
		if err := s.deleteAll(ctx, deletion, pruneChunk); err != nil {
			return err
		}
	}
	return s.Write(ctx, func(tx Tx) error {
		return tx.run(ctx,
			query("erase_traces", `
				DELETE FROM reviews WHERE (place, number) IN (SELECT place, number FROM reports WHERE user_id = ?)
				AND NOT EXISTS (SELECT 1 FROM reports r WHERE r.place = reviews.place AND r.number = reviews.number AND r.user_id <> ?)
				AND NOT (SELECT held FROM messages m WHERE m.place = reviews.place AND m.number = reviews.number)`, user, user),
			query("erase_traces", "DELETE FROM reports WHERE user_id = ?", user))
	})
}
