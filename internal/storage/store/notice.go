package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/parley/parley/internal/domain"
)

var (
	noticeTable = newTable[domain.Notice](`user_id, number, topic, group_name, about_place, about_number, data, actor_count,
		updated_at, revision, is_read`)
	noticeActorTable = newTable[domain.NoticeActor]("actor, user_id, number, revision")
	noticeCountTable = newTable[domain.NoticeCount]("user_id, topic, unread, revision")

	saveNotice      = noticeTable.upsert("notices", "user_id, number")
	saveNoticeActor = noticeActorTable.upsert("notice_actors", "actor, user_id, number")
	addNoticeCount  = noticeCountTable.insert("notice_counts") + `
		ON CONFLICT (user_id, topic) DO UPDATE SET unread = notice_counts.unread + excluded.unread, revision = excluded.revision`
)

// NoticeChanges is what a commit stores of the notices of locked users. Each must come once.
type NoticeChanges struct {
	Notices []*domain.Notice
	Actors  []*domain.NoticeActor
	// Counts add their Unread to the stored one.
	Counts []*domain.NoticeCount
}

func noticeKey(id domain.NoticeID) row { return row{id.UserID, id.Number} }

func distinctNotices(ids []domain.NoticeID) []domain.NoticeID {
	return slices.Compact(slices.SortedFunc(slices.Values(ids), func(a, b domain.NoticeID) int {
		return cmp.Or(cmp.Compare(a.UserID, b.UserID), cmp.Compare(a.Number, b.Number))
	}))
}

// Notices returns those that exist.
func (r Reader) Notices(ctx context.Context, ids []domain.NoticeID) ([]*domain.Notice, error) {
	return all[*domain.Notice](ctx, r, queryEach("notices",
		"SELECT "+noticeTable.columns+" FROM notices WHERE user_id = $1 AND number = $2", rowsOf(distinctNotices(ids), noticeKey)))
}

// NoticePage lists a user's notices on one topic, or on all when it is empty.
func (r Reader) NoticePage(ctx context.Context, user domain.UserID, topic string, w domain.Window) (domain.Page[*domain.Notice], error) {
	list := keyset{columns: noticeTable.columns, from: "notices WHERE user_id = $1", args: row{user, topic}, major: "revision"}
	if topic != "" {
		list.from = "notices WHERE user_id + 0 = $1 AND topic = $2"
		list.runs = unreadAndRead
	}
	return page[*domain.Notice](ctx, r, "notice_page", list, w)
}

// NoticeCounts returns each user's counts, by topic.
func (r Reader) NoticeCounts(ctx context.Context, users []domain.UserID) (map[domain.UserID][]*domain.NoticeCount, error) {
	found, err := all[*domain.NoticeCount](ctx, r, queryAny("notice_counts",
		"SELECT "+noticeCountTable.columns+" FROM notice_counts WHERE user_id = ANY($1)", users))
	slices.SortFunc(found, func(a, b *domain.NoticeCount) int { return cmp.Compare(a.Topic, b.Topic) })
	counts := map[domain.UserID][]*domain.NoticeCount{}
	for _, count := range found {
		counts[count.UserID] = append(counts[count.UserID], count)
	}
	return counts, err
}

// LatestActors returns the last users to cause each notice, latest first.
func (r Reader) LatestActors(ctx context.Context, ids []domain.NoticeID, limit int) (map[domain.NoticeID][]domain.UserID, error) {
	found, err := all[domain.NoticeActor](ctx, r, queryEach("notice_actors",
		"SELECT "+noticeActorTable.columns+" FROM notice_actors WHERE user_id = $1 AND number = $2 ORDER BY revision DESC LIMIT $3",
		rowsOf(ids, noticeKey), limit))
	return actorsByNotice(found), err
}

func actorsByNotice(found []domain.NoticeActor) map[domain.NoticeID][]domain.UserID {
	actors := map[domain.NoticeID][]domain.UserID{}
	for _, one := range found {
		actors[one.NoticeID] = append(actors[one.NoticeID], one.Actor)
	}
	return actors
}

// NoticeGroup names the notices of one user that others may join.
type NoticeGroup struct {
	UserID           domain.UserID
	Topic, GroupName string
}

func (g NoticeGroup) row() row { return row{g.UserID, g.Topic, g.GroupName} }

const inGroup = "n.user_id = $1 AND n.topic = $2 AND n.group_name = $3 AND n.group_name <> ''"

// UnreadNotices returns the unread notice of each group that has one.
func (r Reader) UnreadNotices(ctx context.Context, groups []NoticeGroup) (map[NoticeGroup]*domain.Notice, error) {
	found, err := all[*domain.Notice](ctx, r, queryEach("notices",
		"SELECT "+noticeTable.columns+" FROM notices n WHERE "+inGroup+" AND n.is_read = FALSE", rowsOf(groups, NoticeGroup.row)))
	return index(found, func(n *domain.Notice) NoticeGroup { return NoticeGroup{n.UserID, n.Topic, n.GroupName} }), err
}

// GroupActor is a user who may have caused notices of a group.
type GroupActor struct {
	NoticeGroup
	Actor domain.UserID
}

// LastNoticeBy returns the number of the last notice of its group that each actor caused, if any.
func (r Reader) LastNoticeBy(ctx context.Context, actors []GroupActor) (map[GroupActor]int64, error) {
	type last struct {
		GroupActor
		Number int64
	}
	found, err := all[last](ctx, r, queryEach("notice_actors", `
		SELECT a.user_id, $2 AS topic, $3 AS group_name, a.actor, a.number FROM notice_actors a
		WHERE a.actor = $4 AND a.user_id = $1 AND a.number IN (SELECT n.number FROM notices n WHERE `+inGroup+`)
		ORDER BY a.number DESC LIMIT 1`, rowsOf(actors, func(a GroupActor) row { return append(a.row(), a.Actor) })))
	numbers := make(map[GroupActor]int64, len(found))
	for _, one := range found {
		numbers[one.GroupActor] = one.Number
	}
	return numbers, err
}

// NoticesAbout returns the notices on some topics that are about any of the messages.
func (r Reader) NoticesAbout(ctx context.Context, topics []string, ids []domain.MessageID) ([]domain.NoticeID, error) {
	return all[domain.NoticeID](ctx, r, queryEach("notices",
		"SELECT user_id, number FROM notices WHERE about_place = $1 AND about_number = $2 AND about_place <> 0 AND topic = ANY($3)",
		messageKeys(ids), topics))
}

// NoticesBy returns some of the notices that a user caused.
func (r Reader) NoticesBy(ctx context.Context, actor domain.UserID) ([]domain.NoticeID, error) {
	return all[domain.NoticeID](ctx, r, query("erase_traces", "SELECT user_id, number FROM notice_actors WHERE actor = $1 ORDER BY user_id, number LIMIT 100", actor))
}

// DeleteNoticeActor takes a user out of the actors of some notices, and returns what it deleted.
func (t Tx) DeleteNoticeActor(ctx context.Context, actor domain.UserID, ids []domain.NoticeID) ([]domain.NoticeActor, error) {
	return all[domain.NoticeActor](ctx, t.Reader, queryEach("erase_traces",
		"DELETE FROM notice_actors WHERE user_id = $1 AND number = $2 AND actor = $3 RETURNING "+noticeActorTable.columns,
		rowsOf(ids, noticeKey), actor))
}

// DeleteNotices deletes notices of locked users, with their actors.
func (t Tx) DeleteNotices(ctx context.Context, ids []domain.NoticeID) error {
	keys := rowsOf(ids, noticeKey)
	return t.runTogether(ctx,
		queryEach("delete_notices", "DELETE FROM notices WHERE user_id = $1 AND number = $2", keys),
		queryEach("delete_notices", "DELETE FROM notice_actors WHERE user_id = $1 AND number = $2", keys))
}

// NoticeMarks says which of a user's notices to mark read.
type NoticeMarks struct {
	// Numbers, unless it is nil, names them all. Otherwise they are those on Topic, or on any, up to the revision Through.
	Numbers []int64
	Topic   string
	Through int64
}

// MarkNoticesRead marks up to limit unread notices of a locked user, and returns the topic of each.
func (t Tx) MarkNoticesRead(ctx context.Context, user domain.UserID, marks NoticeMarks, limit int) ([]string, error) {
	if marks.Numbers != nil {
		return all[string](ctx, t.Reader, queryEach("mark_notices",
			"UPDATE notices SET is_read = TRUE WHERE user_id = $1 AND number = $2 AND is_read = $3 RETURNING topic", unreadKeys(user, marks.Numbers)))
	}
	// Naming every topic lets the index on topic and revision find the unread ones.
	filter := "topic IN (SELECT topic FROM notice_counts WHERE user_id = $1 AND unread > 0) AND revision <= $3"
	if marks.Topic != "" {
		filter = "topic = $4 AND revision <= $3"
	}
	return all[string](ctx, t.Reader, query("mark_notices", `
		UPDATE notices SET is_read = TRUE
		WHERE user_id = $1 AND number IN (SELECT number FROM notices WHERE user_id + 0 = $1 AND is_read = FALSE AND `+filter+` LIMIT $2)
		RETURNING topic`, user, limit, marks.Through, marks.Topic))
}
