package store

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// LikeCounts returns how many users like each message that any does.
func (r Reader) LikeCounts(ctx context.Context, ids []domain.MessageID) (map[domain.MessageID]int, error) {
	type count struct {
		domain.MessageID
		Likes int
	}
	found, err := allFor[count](ctx, r, ids, func(ids []domain.MessageID) statement {
		return query("like_counts", `WITH ? SELECT c.place, c.number, likes FROM wanted CROSS JOIN like_counts c
			WHERE c.place = wanted.place AND c.number = wanted.number`, wanted(ids))
	})
	counts := make(map[domain.MessageID]int, len(found))
	for _, one := range found {
		counts[one.MessageID] = one.Likes
	}
	return counts, err
}

// LikedBy returns which of the messages a user likes.
func (r Reader) LikedBy(ctx context.Context, user domain.UserID, ids []domain.MessageID) (map[domain.MessageID]bool, error) {
	found, err := allFor[domain.MessageID](ctx, r, ids, func(ids []domain.MessageID) statement {
		return query("liked_by", `WITH ? SELECT l.place, l.number FROM wanted CROSS JOIN likes l
			WHERE l.place = wanted.place AND l.number = wanted.number AND l.user_id = ?`, wanted(ids), user)
	})
	liked := make(map[domain.MessageID]bool, len(found))
	for _, id := range found {
		liked[id] = true
	}
	return liked, err
}

// SetLiked moves the message's count only if the like was not so already.
func (t Tx) SetLiked(ctx context.Context, user domain.UserID, id domain.MessageID, liked bool) error {
	like := row{id.Place, id.Number, user}
	change, step := query("like", "INSERT INTO likes (place, number, user_id) VALUES ? ON CONFLICT DO NOTHING", like), 1
	if !liked {
		change, step = query("unlike", "DELETE FROM likes WHERE (place, number, user_id) = ?", like), -1
	}
	if changed, err := t.exec(ctx, change); err != nil || changed == 0 {
		return err
	}
	return t.run(ctx, query("count_like", `
		INSERT INTO like_counts (place, number, likes, is_root) VALUES ?
		ON CONFLICT (place, number) DO UPDATE SET likes = like_counts.likes + excluded.likes`, row{id.Place, id.Number, step, false}))
}

// rankRoots gives new roots a count. A trigger keeps is_root true while their conversation is listed.
func (t Tx) rankRoots(ctx context.Context, messages []*domain.Message) error {
	var roots rows
	for _, m := range messages {
		if m.IsRoot() {
			roots = append(roots, row{m.Place, m.Number, 0, m.ThreadSize > 0})
		}
	}
	return t.runFor(ctx, "rank_roots", "INSERT INTO like_counts (place, number, likes, is_root) VALUES ?", roots)
}
