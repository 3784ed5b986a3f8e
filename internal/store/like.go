package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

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
			WHERE c.place = wanted.place AND c.number = wanted.number AND likes <> 0`, wanted(ids))
	})
	counts := make(map[domain.MessageID]int, len(found))
	for _, one := range found {
		counts[one.MessageID] = one.Likes
	}
	return counts, err
}

// RangeQuery asks what some users have done to the messages of one place, numbered from First through Last.
type RangeQuery struct {
	Users       []domain.UserID
	Place       domain.PlaceID
	First, Last int64
}

// LikesBy returns the likes that each query asks for, with one look-up for each user however many the messages are.
func (r Reader) LikesBy(ctx context.Context, queries []RangeQuery) ([]domain.Like, error) {
	var ranges rows
	for _, one := range queries {
		for _, user := range one.Users {
			ranges = append(ranges, row{user, one.Place, one.First, one.Last})
		}
	}
	return allFor[domain.Like](ctx, r, ranges, func(ranges []row) statement {
		return query("likes_by", `WITH wanted (user_id, place, first, last) AS (VALUES ?)
			SELECT l.place, l.number, l.user_id FROM wanted CROSS JOIN likes l
			WHERE l.user_id = wanted.user_id AND l.place = wanted.place AND l.number BETWEEN wanted.first AND wanted.last`, ranges)
	})
}

// NextLiked returns some of the messages that a user likes.
func (r Reader) NextLiked(ctx context.Context, user domain.UserID) ([]domain.MessageID, error) {
	return all[domain.MessageID](ctx, r, query("erase_traces", "SELECT place, number FROM likes WHERE user_id = ? ORDER BY place, number LIMIT 100", user))
}

// SetLiked adds the likes that are true and removes the others. It returns those that were not so already, and has counted them.
func (t Tx) SetLiked(ctx context.Context, likes map[domain.Like]bool) ([]domain.Like, error) {
	// In one order everywhere, so that two such transactions do not deadlock.
	byState := map[bool][]domain.Like{}
	for _, like := range slices.SortedFunc(maps.Keys(likes), compareLikes) {
		byState[likes[like]] = append(byState[likes[like]], like)
	}
	added, err := t.changeLikes(ctx, "INSERT INTO likes (place, number, user_id) VALUES ? ON CONFLICT DO NOTHING", byState[true])
	if err != nil {
		return nil, err
	}
	removed, err := t.changeLikes(ctx, "DELETE FROM likes WHERE (place, number, user_id) IN (SELECT * FROM (VALUES ?) AS gone)", byState[false])
	if err != nil {
		return nil, err
	}
	steps := map[domain.MessageID]int{}
	for _, like := range added {
		steps[like.MessageID]++
	}
	for _, like := range removed {
		steps[like.MessageID]--
	}
	return append(added, removed...), t.saveAll(ctx, "count_likes", bulk{
		insertLikeCounts + " WHERE TRUE ON CONFLICT (place, number) DO UPDATE SET likes = like_counts.likes + excluded.likes",
		rowsOf(slices.SortedFunc(maps.Keys(steps), domain.MessageID.Compare), func(id domain.MessageID) row { return row{id.Place, id.Number, steps[id], false} }),
	})
}

func (t Tx) changeLikes(ctx context.Context, text string, likes []domain.Like) (changed []domain.Like, _ error) {
	return allFor[domain.Like](ctx, t.Reader, likes, func(likes []domain.Like) statement {
		return query("set_liked", text+" RETURNING place, number, user_id", rowsOf(likes, func(l domain.Like) row { return row{l.Place, l.Number, l.UserID} }))
	})
}

func compareLikes(a, b domain.Like) int {
	return cmp.Or(a.Compare(b.MessageID), cmp.Compare(a.UserID, b.UserID))
}

const insertLikeCounts = "INSERT INTO like_counts (place, number, likes, is_root) SELECT * FROM ?"

// rootRows gives new roots a count. A trigger keeps is_root true while their conversation is listed.
func rootRows(messages []*domain.Message) (roots rows) {
	for _, m := range messages {
		if m.IsRoot() {
			roots = append(roots, row{m.Place, m.Number, 0, m.ThreadSize > 0})
		}
	}
	return roots
}
