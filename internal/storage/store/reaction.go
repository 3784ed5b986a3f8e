package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
)

const reactionColumns = "user_id, place, number, emoji"

// ReactionCounts returns each message's reactions, most used first. It may have some other messages too.
func (r Reader) ReactionCounts(ctx context.Context, ids []domain.MessageID) (map[domain.MessageID][]domain.ReactionCount, error) {
	found, err := countRows(ctx, r, "reaction_counts", "place, number, emoji, count", ids,
		func(c domain.ReactionCount) domain.MessageID { return c.MessageID })
	slices.SortFunc(found, func(a, b domain.ReactionCount) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Emoji, b.Emoji)) })
	counts := map[domain.MessageID][]domain.ReactionCount{}
	for _, one := range found {
		// An import can bring more, and so can joining a reaction just as its last users leave it.
		if len(counts[one.MessageID]) < domain.MaxReactionKinds {
			counts[one.MessageID] = append(counts[one.MessageID], one)
		}
	}
	return counts, err
}

// LockReactions keeps other transactions from adding a new kind of reaction to a message, and returns the kinds that it
// has and those of them that are a user's. It never waits, as a transaction may lock several messages in any order.
func (t Tx) LockReactions(ctx context.Context, id domain.MessageID, user domain.UserID) (kinds, own []string, _ error) {
	var p pipeline
	var locked []bool
	if t.isPostgres() {
		enqueue(&p, &locked, query("lock_reactions", "SELECT pg_try_advisory_xact_lock($1)", id.Tiebreak()))
	}
	enqueue(&p, &kinds, query("lock_reactions", "SELECT emoji FROM reaction_counts WHERE place = $1 AND number = $2", id.Place, id.Number))
	enqueue(&p, &own, query("lock_reactions", "SELECT emoji FROM reactions WHERE user_id = $1 AND place = $2 AND number = $3", user, id.Place, id.Number))
	if err := t.runPipeline(ctx, &p); err != nil {
		return nil, nil, err
	}
	if slices.Contains(locked, false) {
		return nil, nil, errBusy
	}
	return kinds, own, nil
}

// ReactionsBy returns the reactions that each query asks for.
func (r Reader) ReactionsBy(ctx context.Context, queries []RangeQuery) ([]domain.Reaction, error) {
	return all[domain.Reaction](ctx, r, queryEach("reactions_by", "SELECT "+reactionColumns+" FROM reactions WHERE "+inRange, rangeRows(queries)))
}

// Reactors returns the last users to give each reaction, latest first.
func (r Reader) Reactors(ctx context.Context, kinds []domain.ReactionKind, limit int) (map[domain.ReactionKind][]domain.UserID, error) {
	found, err := all[domain.Reaction](ctx, r, queryEach("reactors", `
		SELECT `+reactionColumns+` FROM reactions WHERE place = $1 AND number = $2 AND emoji = $3
		ORDER BY at DESC, user_id DESC LIMIT $4`,
		rowsOf(kinds, func(k domain.ReactionKind) row { return row{k.Place, k.Number, k.Emoji} }), limit))
	users := make(map[domain.ReactionKind][]domain.UserID, len(kinds))
	for _, reaction := range found {
		users[reaction.ReactionKind] = append(users[reaction.ReactionKind], reaction.UserID)
	}
	return users, err
}

// NextReactions returns some of those that an order is to take back.
func (r Reader) NextReactions(ctx context.Context, p domain.Purge) ([]domain.Reaction, error) {
	return all[domain.Reaction](ctx, r, query("next_to_purge",
		"SELECT "+reactionColumns+" FROM reactions WHERE "+isCovered+" AND user_id = $2 AND at BETWEEN $4 AND $3 ORDER BY place, number LIMIT 100",
		p.Place, p.UserID, p.Through, p.Since))
}

// SetReacted adds and removes reactions. It returns those that were not so already, and has counted them.
func (t Tx) SetReacted(ctx context.Context, reactions map[domain.Reaction]domain.Toggle) ([]domain.Reaction, error) {
	on, off := toggleRows(reactions, compareReactions, func(r domain.Reaction) row { return row{r.UserID, r.Place, r.Number, r.Emoji} })
	added, err := all[domain.Reaction](ctx, t.Reader, queryEach("set_reactions", `
		INSERT INTO reactions (`+reactionColumns+`, at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT DO NOTHING RETURNING `+reactionColumns, on))
	if err != nil {
		return nil, err
	}
	removed, err := all[domain.Reaction](ctx, t.Reader, queryEach("set_reactions",
		"DELETE FROM reactions WHERE user_id = $1 AND place = $2 AND number = $3 AND emoji = $4 RETURNING "+reactionColumns, off))
	if err != nil {
		return nil, err
	}
	steps := map[domain.ReactionKind]int{}
	for _, reaction := range added {
		steps[reaction.ReactionKind]++
	}
	for _, reaction := range removed {
		steps[reaction.ReactionKind]--
	}
	return append(added, removed...), t.countReactions(ctx, steps)
}

func (t Tx) countReactions(ctx context.Context, steps map[domain.ReactionKind]int) error {
	var changed, lowered rows
	var recounted []domain.MessageID
	for _, kind := range slices.SortedFunc(maps.Keys(steps), domain.ReactionKind.Compare) {
		changed = append(changed, row{kind.Place, kind.Number, kind.Emoji, steps[kind]})
		recounted = append(recounted, kind.MessageID)
		if steps[kind] <= 0 {
			lowered = append(lowered, row{kind.Place, kind.Number, kind.Emoji, 0})
		}
	}
	return t.run(ctx,
		queryEach("count_reactions", `
			INSERT INTO reaction_counts (place, number, emoji, count) VALUES ($1, $2, $3, $4)
			ON CONFLICT (place, number, emoji) DO UPDATE SET count = reaction_counts.count + excluded.count`, changed),
		queryEach("count_reactions", "DELETE FROM reaction_counts WHERE place = $1 AND number = $2 AND emoji = $3 AND count <= $4", lowered),
		raiseCountsVersions(reactionCounts, recounted))
}

func compareReactions(a, b domain.Reaction) int {
	return cmp.Or(a.Compare(b.ReactionKind), cmp.Compare(a.UserID, b.UserID))
}
