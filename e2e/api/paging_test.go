package api

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/app"
)

func tinyWindow(config *app.Config) { config.CacheWindow = 4 }

// A listing is a list and the IDs that it should hold, in order.
type listing struct {
	list
	want []string
}

// timelines fills every kind of list that pages both ways, on a site that has nothing else.
func timelines(t *testing.T, s *site) map[string]listing {
	t.Helper()
	const size = 7
	lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
	posts := times(size, func(int) string { return lily.createPost(t, "post") })
	rooms := times(size, func(int) string { return lily.createRoom(t) })
	roots := times(size, func(int) string { return lily.reply(t, posts[0], "root") })
	answers := times(size, func(int) string { return lily.answer(t, posts[0], roots[0], "answer") })
	conversations := times(size, func(i int) string { return tom.conversationOf(t, roots[i]) })
	comments := lily.comments(t, rooms[0], size)
	direct := times(size, func(int) string { return lily.message(t, tom, "direct") })

	lists := map[string]listing{
		"posts": {tom.rootList("posts", ""), reversed(posts)},
		"rooms": {tom.rootList("rooms", ""), reversed(rooms)},
	}
	for name, oldestFirst := range map[string]listing{
		"comments":             {tom.listOf("Room", rooms[0], "comments", ""), comments},
		"replies":              {tom.listOf("Post", posts[0], "replies", ""), slices.Concat(roots, answers)},
		"conversations":        {tom.listOf("Post", posts[0], "conversations", ""), conversations},
		"conversation":         {tom.listOf("Conversation", conversations[0], "replies", ""), slices.Concat(roots[:1], answers)},
		"conversation's rest":  {tom.listOf("Conversation", conversations[0], "replies", "includeRoot: false"), answers},
		"messages of one chat": {tom.listOf("Chat", tom.chatWith(t, lily), "messages", ""), direct},
	} {
		newestFirst := listing{oldestFirst.list, reversed(oldestFirst.want)}
		oldestFirst.fixed += " order: OLDEST_FIRST"
		newestFirst.fixed += " order: NEWEST_FIRST"
		lists[name+", oldest first"], lists[name+", newest first"] = oldestFirst, newestFirst
	}
	return lists
}

func TestEveryTimelineFollowsTheRelaySpecification(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		for name, l := range timelines(t, s) {
			t.Run(name, func(t *testing.T) {
				assertPagesForward(t, l)
				assertPagesBackward(t, l)
			})
		}
	}, tinyWindow)
}

func assertPagesForward(t *testing.T, l listing) {
	t.Helper()
	all := l.page(t, vars{"first": len(l.want)})
	require.Equal(t, page{l.want, all.Cursors, false, false, len(l.want)}, all)
	assert.Equal(t, l.want, l.forward(t, 2))
	assert.Equal(t, all, l.page(t, vars{"after": ""}), "an empty cursor is no cursor")
	assert.Equal(t, page{[]string{}, []string{}, false, true, len(l.want)}, l.page(t, vars{"first": 0}))

	beyond := l.page(t, vars{"first": 2, "after": all.end()})
	assert.Empty(t, beyond.IDs)
	assert.False(t, beyond.HasNext)
	assert.Equal(t, len(l.want), beyond.Total)
}

func assertPagesBackward(t *testing.T, l listing) {
	t.Helper()
	all := l.page(t, nil)
	assert.Equal(t, l.want, l.backward(t, 3))
	assert.Equal(t, all, l.page(t, vars{"last": 100, "before": ""}))
	assert.True(t, l.page(t, vars{"last": 0}).HasPrevious)
	assert.Empty(t, l.page(t, vars{"last": 2, "before": all.start()}).IDs)

	after, before := all.Cursors[1], all.Cursors[5]
	assert.Equal(t, l.want[2:5], l.page(t, vars{"after": after, "before": before}).IDs)
	assert.Equal(t, l.want[2:4], l.page(t, vars{"after": after, "before": before, "first": 2}).IDs)
	assert.Equal(t, l.want[3:5], l.page(t, vars{"after": after, "before": before, "last": 2}).IDs)
}

func TestEveryInboxAndModerationListPagesForward(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, others := s.member(t, "Lily"), s.members(t, 5)
		room := lily.createRoom(t)
		var chats, notifications, bans, reviews []string
		for _, other := range others {
			other.message(t, lily, "hello")
			chats = append(chats, lily.chatWith(t, other))
			notifications = append(notifications, lily.viewerList("notifications").ids(t)[0])
			lily.do(t, "setUserBlocked", vars{"userId": other.id, "blocked": true})
			lily.do(t, "reportMessage", vars{"messageId": other.comment(t, room, "rude"), "reason": "rude"})
			reviews = append(reviews, reversed(lily.reviewQueue(room).ids(t))[0])
			bans = append(bans, lily.mutate(t, "banUser", vars{"userId": other.id, "placeId": room}, "ban { id }").Get("ban.id").String())
		}

		for _, l := range []listing{
			{lily.viewerList("chats"), reversed(chats)},
			{lily.viewerList("notifications"), reversed(notifications)},
			{lily.viewerList("blockedUsers"), reversed(idsOf(others...))},
			{lily.bans(room), reversed(bans)},
			{lily.reviewQueue(room), reviews},
		} {
			t.Run(l.field, func(t *testing.T) { assertPagesForward(t, l) })
		}
	})
}

func TestAWalkSeesEachLastingCommentOnceWhateverElseHappens(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, guest := s.member(t, "Lily"), s.guest()
		room := lily.createRoom(t)
		want := reversed(lily.comments(t, room, 12))
		comments := guest.roomComments(room, "NEWEST_FIRST")

		got := comments.page(t, vars{"first": 3})
		seen := got.IDs
		for got.HasNext {
			lily.comment(t, room, "newer")
			lily.delete(t, got.IDs[2]) // the cursor's own comment
			got = comments.page(t, vars{"first": 3, "after": got.end()})
			seen = append(seen, got.IDs...)
		}

		assert.Equal(t, want, seen)
	})
}

func TestCursorsOutliveARestart(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		room := lily.createRoom(t)
		eventCursor := lily.roomCursor(t, room)
		ids := lily.comments(t, room, 4)
		pageCursor := lily.roomComments(room, "OLDEST_FIRST").page(t, vars{"first": 2}).end()

		lily = lily.on(s.restart(t))

		assert.Equal(t, ids[2:], lily.roomComments(room, "OLDEST_FIRST").page(t, vars{"after": pageCursor}).IDs)
		events := lily.Subscribe(t, roomEvents, vars{"id": room, "after": eventCursor})
		nextAdded(t, events, append(ids, lily.comment(t, room, "after the restart"))...)
	})
}

func TestAroundCentresAPageOnAReply(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, guest := s.member(t, "Lily"), s.guest()
		post := lily.createPost(t, "post")
		root, other := lily.reply(t, post, "root"), lily.reply(t, post, "another conversation")
		ids := times(5, func(int) string { return lily.answer(t, post, root, "answer") })
		conversation := guest.listOf("Conversation", guest.conversationOf(t, root), "replies", "")

		assert.Equal(t, ids[1:4], conversation.page(t, vars{"first": 3, "around": ids[2]}).IDs)
		assert.Equal(t, []string{root, other, ids[0]}, guest.listOf("Post", post, "replies", "").page(t, vars{"first": 3, "around": other}).IDs)
		args := vars{"first": 3, "around": other}
		assert.Equal(t, notFound, guest.Fail(t, conversation.query(args), args).Code)
	})
}
