package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/parley/parley/internal/domain"
)

// tiebreak is domain.MessageID.Tiebreak, spelled as the indexes have it.
var tiebreak = "((place + number) % " + strconv.FormatInt(domain.End.Major, 10) + ")"

// Hit is a message at its position among those of all places.
type Hit struct {
	Place        domain.PlaceID
	At, Tiebreak int64
}

// Position implements what domain.Entries needs.
func (h Hit) Position() domain.Position { return domain.Position{Major: h.At, Minor: h.Tiebreak} }

// MessageID returns the message's key.
func (h Hit) MessageID() domain.MessageID { return domain.MessageWithTiebreak(h.Place, h.Tiebreak) }

// Recent says which posts and replies to list.
type Recent struct {
	Kinds []domain.MessageKind
	// Authors is nil for everyone's. Each must come once.
	Authors []domain.UserID
	// With neither Post nor Space, they are all that is public.
	Post, Space domain.PlaceID
}

// hitColumns select a Hit.
var hitColumns = "place, created_at AS at, " + tiebreak + " AS tiebreak"

// listed is the condition for the messages of the kind $1 that are in the space $5, or else in public.
func (of Recent) listed() string {
	const shown = "kind = $1 AND kind < 2 AND NOT is_deleted AND NOT held"
	if of.Space != 0 {
		return shown + " AND space = $5 AND space <> 0"
	}
	return shown + " AND NOT is_private"
}

// newestBefore keeps to the rows before the position ($3, $4), and puts the newest first.
var newestBefore = " AND (created_at, " + tiebreak + ") < ($3, $4) ORDER BY created_at DESC, " + tiebreak + " DESC"

// everyones is what follows the columns in a statement for the newest of any author. A page of the host application is no message of anyone's.
func (of Recent) everyones() string {
	return " FROM messages WHERE " + of.listed() + " AND (kind = 1 OR author <> 0 OR body <> '')" + newestBefore
}

// RecentMessages returns up to limit messages before a position, newest first.
func (r Reader) RecentMessages(ctx context.Context, of Recent, before domain.Position, limit int) ([]Hit, error) {
	if of.Post != 0 {
		return r.recentInPost(ctx, of, before, limit)
	}
	if of.Authors != nil {
		hits, isWhole, err := r.pickFromNewest(ctx, of, before, limit)
		if err != nil || isWhole {
			return hits, err
		}
		return r.recentByAuthors(ctx, of, before, limit)
	}
	hits, err := all[Hit](ctx, r, queryEach("recent_messages", "SELECT "+hitColumns+of.everyones()+" LIMIT $6",
		rowsOf(of.Kinds, kindRow), of.Authors, before.Major, before.Minor, of.Space, limit))
	return newestHits(hits, limit), err
}

func kindRow(kind domain.MessageKind) row { return row{kind} }

// pickFromNewest looks for many authors' messages among the newest of everyone's. If they write much of what the site
// gets, that finds the page in a few rows. If not, it gives up having spent a fraction of what a look-up for each author costs.
func (r Reader) pickFromNewest(ctx context.Context, of Recent, before domain.Position, limit int) (_ []Hit, isWhole bool, _ error) {
	if limit == 0 || len(of.Authors) < 2*limit {
		return nil, false, nil
	}
	// For each kind, a row with no place has the time of the first message that was not looked at, if there is one.
	// The last LIMIT spares the search for that row when the kind has filled the page, since all that was not looked at is older.
	found, err := all[Hit](ctx, r, queryEach("recent_messages", `
		SELECT * FROM (
			SELECT place, at, tiebreak FROM (SELECT author, `+hitColumns+of.everyones()+` LIMIT $6) AS newest
			WHERE author = ANY($2) ORDER BY at DESC, tiebreak DESC LIMIT $7) AS picked
		UNION ALL
		SELECT * FROM (SELECT 0 AS no_place, created_at, 0 AS no_tiebreak`+of.everyones()+` LIMIT 1 OFFSET $6) AS unseen
		LIMIT $7`,
		rowsOf(of.Kinds, kindRow), of.Authors, before.Major, before.Minor, of.Space, len(of.Authors), limit))
	if err != nil {
		return nil, false, err
	}
	isUnseen := func(h Hit) bool { return h.Place == 0 }
	hits := newestHits(slices.DeleteFunc(slices.Clone(found), isUnseen), limit)
	mayHideSome := func(h Hit) bool { return isUnseen(h) && (len(hits) < limit || h.At >= hits[limit-1].At) }
	return hits, !slices.ContainsFunc(found, mayHideSome), nil
}

// authorList is one author's messages of one kind.
type authorList struct {
	Kind   domain.MessageKind
	Author domain.UserID
	// At is the time of the newest.
	At int64
}

// recentByAuthors merges the authors' lists. Of very many, only those with the newest messages of all can reach the page.
// So it first asks each list for its newest time alone, which costs one look-up.
func (r Reader) recentByAuthors(ctx context.Context, of Recent, before domain.Position, limit int) ([]Hit, error) {
	const fewAuthors, always = 4, math.MinInt64
	read := func(lists []authorList, since int64) ([]Hit, error) {
		hits, err := all[Hit](ctx, r, queryEach("recent_messages",
			"SELECT "+hitColumns+" FROM messages WHERE "+of.listed()+" AND author = $2 AND created_at >= $7"+newestBefore+" LIMIT $6",
			rowsOf(lists, func(l authorList) row { return row{l.Kind, l.Author} }), before.Major, before.Minor, of.Space, limit, since))
		return newestHits(hits, limit), err
	}
	if len(of.Authors) <= fewAuthors {
		return read(of.allLists(), always)
	}

	// The lists beyond limit leave room for those that end at the same time.
	most := 2*limit + 2
	lists, err := all[authorList](ctx, r, queryEach("recent_messages", `
		SELECT $1 AS kind, id AS author, COALESCE((
			SELECT created_at FROM messages WHERE `+of.listed()+` AND author = followed.id AND created_at <= $3 ORDER BY created_at DESC LIMIT 1
		), $6) AS at
		FROM unnest($2) AS followed (id) ORDER BY 3 DESC LIMIT $7`,
		rowsOf(of.Kinds, kindRow), of.Authors, before.Major, before.Minor, of.Space, always, most))
	if err != nil {
		return nil, err
	}
	lists = slices.DeleteFunc(lists, func(l authorList) bool { return l.At == always })
	switch newest := newestLists(lists, before, limit); {
	case len(newest) >= most: // Some that were left out may be as new.
	case len(newest) == len(lists):
		return read(lists, always)
	default:
		// There are too few only if a message was deleted between the two statements.
		if hits, err := read(newest, newest[len(newest)-1].At); err != nil || len(hits) == limit {
			return hits, err
		}
	}
	return read(of.allLists(), always)
}

func (of Recent) allLists() (lists []authorList) {
	for _, kind := range of.Kinds {
		for _, author := range of.Authors {
			lists = append(lists, authorList{Kind: kind, Author: author})
		}
	}
	return lists
}

// newestLists returns the fewest lists that are sure to hold the first limit messages before a position, newest first.
func newestLists(lists []authorList, before domain.Position, limit int) []authorList {
	slices.SortFunc(lists, func(a, b authorList) int { return cmp.Compare(b.At, a.At) })
	sure := 0
	for i, list := range lists {
		if sure >= limit && i > 0 && list.At < lists[i-1].At {
			return lists[:i]
		}
		// A message of the position's own time may lie on either side of it.
		if list.At < before.Major {
			sure++
		}
	}
	return lists
}

// recentInPost follows the post's timeline, or sorts what the authors wrote in it.
func (r Reader) recentInPost(ctx context.Context, of Recent, before domain.Position, limit int) ([]Hit, error) {
	newest := func(condition string) string {
		return "SELECT " + hitColumns + ` FROM messages WHERE place = $1 AND ` + condition + ` AND kind = ANY($2) AND NOT is_deleted AND NOT held
			AND created_at <= $3 AND (created_at, ` + tiebreak + `) < ($3, $4) ORDER BY created_at DESC, number DESC LIMIT $5`
	}
	text := "SELECT * FROM (" + newest("kind > 0") + ") AS replies UNION ALL SELECT * FROM (" + newest("number = 0 AND (author <> 0 OR body <> '')") + ") AS post"
	args := []any{of.Post, of.Kinds, before.Major, before.Minor, limit}
	if of.Authors != nil {
		text = newest("author = ANY($6)")
		args = append(args, of.Authors)
	}
	hits, err := all[Hit](ctx, r, query("recent_messages", text, args...))
	return newestHits(hits, limit), err
}

func newestHits(hits []Hit, limit int) []Hit {
	slices.SortFunc(hits, func(a, b Hit) int { return b.Position().Compare(a.Position()) })
	return hits[:min(len(hits), limit)]
}

// History returns up to limit of a user's messages before a position, newest first: in a place or a space, or anywhere but in chats
// if that is zero. It sorts all that they wrote, which spares every write an index.
func (r Reader) History(ctx context.Context, user domain.UserID, in domain.PlaceID, before domain.Position, limit int) ([]Hit, error) {
	return all[Hit](ctx, r, query("user_history", `
		SELECT `+hitColumns+` FROM messages
		WHERE author = $1 AND kind <> $2 AND NOT is_deleted AND (created_at, `+tiebreak+`) < ($3, $4)
			AND ($5 = 0 OR (SELECT $5 IN (id, space) FROM places WHERE id = place))
		ORDER BY 2 DESC, 3 DESC LIMIT $6`, user, domain.MessageDirect, before.Major, before.Minor, in, limit))
}
