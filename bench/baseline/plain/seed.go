package plain

import (
	"context"
	"database/sql"
	"errors"

	"github.com/redis/go-redis/v9"

	"github.com/parley/parley/bench/chatter"
)

// Seed is what the server holds at the start: a site, and empty rooms with these IDs.
type Seed struct {
	Site  chatter.Site
	Rooms []string
}

func (s Seed) load(ctx context.Context, db *sql.DB, client *redis.Client) error {
	var places, messages, likes [][]any
	pipe := client.Pipeline()
	ids := make([]string, s.Site.Users)
	for user := range ids {
		ids[user] = chatter.UserID(chatter.Subject(user))
		pipe.HSet(ctx, namesKey, ids[user], chatter.Name(user))
	}
	addPlace := func(id string) {
		places = append(places, []any{id})
		pipe.Del(ctx, timelineKey(id), bodiesKey(id))
	}
	for _, room := range s.Rooms {
		addPlace(room)
	}
	for _, discussion := range s.Site.Discussions() {
		addPlace(discussion[0].ID)
		var place string // empty for the post itself
		for _, m := range discussion {
			messages = append(messages, []any{m.ID, orNull(place), orNull(m.Root), orNull(m.ReplyTo), ids[m.Author], m.Body, len(m.LikedBy), m.CreatedAt})
			for _, user := range m.LikedBy {
				likes = append(likes, []any{ids[user], m.ID})
			}
			if place != "" {
				pipe.ZAdd(ctx, timelineKey(place), redis.Z{Score: float64(m.CreatedAt.UnixMicro()), Member: m.ID})
			}
			place = discussion[0].ID
		}
	}
	_, err := pipe.Exec(ctx)
	return errors.Join(err,
		copyRows(ctx, db, "places", places),
		copyRows(ctx, db, "messages (id, place, root, reply_to, author, body, like_count, created_at)", messages),
		copyRows(ctx, db, "likes (liker, message)", likes))
}

func orNull(text string) sql.NullString { return sql.NullString{String: text, Valid: text != ""} }

func copyRows(ctx context.Context, db *sql.DB, table string, rows [][]any) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit.
	statement, err := tx.PrepareContext(ctx, "COPY "+table+" FROM STDIN")
	if err != nil {
		return err
	}
	for _, row := range rows {
		if _, err := statement.ExecContext(ctx, row...); err != nil {
			return err
		}
	}
	if err := statement.Close(); err != nil {
		return err
	}
	return tx.Commit()
}
