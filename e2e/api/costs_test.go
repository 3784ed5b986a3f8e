package api

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/parley/parley/internal/testclient"
)

// largestBody is 64 KiB less a few bytes, in 9,362 characters.
var largestBody = strings.Repeat("👍\ufe0f", 64<<10/7)

func TestAnswersThatGrowTooLargeAreRefusedUnderAMemoryCap(t *testing.T) {
	slow(t)
	t.Parallel()
	s := startCapped(t, 192)
	lily, guest := s.admin(t), s.guest()
	post := lily.createPost(t, "post")
	replies := []string{lily.reply(t, post, largestBody)}
	for range 299 {
		replies = append(replies, lily.answer(t, post, replies[len(replies)-1], largestBody))
	}
	escaped := lily.reply(t, lily.createPost(t, "post"), "a"+strings.Repeat("\x01", 9999))
	repeated := func(id string) string { return toJSON(t, slices.Repeat([]string{id}, 100)) }

	for name, query := range map[string]string{
		"one body many times":      fmt.Sprintf("{ nodes(ids: %s) { ... on Reply { %s } } }", repeated(replies[0]), aliased(50, "body")),
		"text that JSON expands":   fmt.Sprintf("{ nodes(ids: %s) { ... on Reply { %s } } }", repeated(escaped), aliased(10, "body")),
		"a transcript":             fmt.Sprintf("{ post(id: %q) { transcript(first: 300) } }", post),
		"bodies that are not sent": fmt.Sprintf("{ nodes(ids: %s) { ... on Reply { ancestors(last: 100) { id } } } }", toJSON(t, []string{replies[99], replies[199], replies[299]})),
		"a long alias":             fmt.Sprintf("{ nodes(ids: %s) { %s: __typename } }", repeated(post), strings.Repeat("a", 200_000)),
	} {
		responses := together(t, times(4, func(i int) request { return request{guest, fmt.Sprintln(query, "#", i), nil} }))
		assert.Equal(t, map[string]int{tooComplex: 4}, outcomes(responses), "%s: %.200s", name, responses[0].Body)
		assert.Equal(t, tooComplex, guest.Subscribe(t, query, nil).Result(t).Code(), name)
	}

	pages := together(t, times(4, func(i int) request {
		return request{guest, fmt.Sprintf("{ post(id: %q) { replies(first: 100) { nodes { body } } } } # %d", post, i), nil}
	}))
	for _, page := range pages {
		require.NoError(t, page.Err())
		assert.True(t, slices.Equal(slices.Repeat([]string{largestBody}, 100), testclient.Strings(page.Data.Get("post.replies.nodes.#.body"))))
	}
}

func TestLargeAnswersThatNobodyReadsDoNotPileUp(t *testing.T) {
	slow(t)
	t.Parallel()
	s := startCapped(t, 224)
	lily := s.member(t, "Lily")
	ids := toJSON(t, slices.Repeat([]string{lily.createPost(t, largestBody)}, 100))

	for i := range 50 {
		query := fmt.Sprintf("{ nodes(ids: %s) { ... on Post { body } } } # %d", ids, i)
		require.Equal(t, http.StatusOK, lily.postJSON(t, vars{"query": query}, headers{"Accept-Encoding": "identity"}).status)
	}

	assert.Len(t, lily.Must(t, "{ nodes(ids: "+ids+") { ... on Post { body } } }", nil).Get("nodes").Array(), 100)
}

func TestABacklogOfLargeEventsIsReplayedWhole(t *testing.T) {
	slow(t)
	t.Parallel()
	s, _ := startBinary(t, sqlite)
	lily := s.member(t, "Lily")
	post := lily.createPost(t, "post")
	start := lily.postCursor(t, post)
	replies := times(100, func(int) string { return lily.reply(t, post, largestBody) })
	watch := func(fields string) *testclient.Subscription {
		return lily.Subscribe(t, `subscription($id: ID!, $after: String) { postEvents(postId: $id, after: $after) {
			... on ReplyAdded { edge { node { id `+fields+` } } } } }`, vars{"id": post, "after": start})
	}

	events := watch(aliased(3, "body"))

	assert.Equal(t, replies, times(len(replies), func(int) string { return events.Next(t).Get("edge.node.id").String() }))
	assert.Equal(t, tooComplex, watch(aliased(40, "body")).Failure(t).Code)
}

func TestAWriteWhosePayloadIsTooLargeSaysThatItWasMade(t *testing.T) {
	slow(t)
	t.Parallel()
	lily := sharedSite(t, sqlite).member(t, "Lily")
	post := lily.createPost(t, "post")
	for range 99 {
		lily.reply(t, post, largestBody)
	}

	response := lily.Send(t, `mutation($id: ID!) { addReply(input: {postId: $id, body: "last"}) {
		reply { post { replies(first: 100) { nodes { `+aliased(3, "body")+` } } } } } }`, vars{"id": post})

	assert.Equal(t, tooComplex, response.Code())
	assert.ErrorContains(t, response.Err(), "a write was made")
	assert.EqualValues(t, 100, lily.Must(t, nodeQuery("Post", "replies { totalCount }"), vars{"id": post}).Get("node.replies.totalCount").Int())
}

// The test's own transaction stands for a node that stalls with many places locked.
func TestLockedPlacesDoNotHoldUpWritesToOthers(t *testing.T) {
	t.Parallel()
	s := newSite(t, postgres)
	lily, db := s.member(t, "Lily"), s.database(t)
	locked := times(12, func(int) string { return lily.createRoom(t) })
	stalled, err := db.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = stalled.Exec("SELECT FROM places FOR UPDATE")
	require.NoError(t, err)
	var writers errgroup.Group
	for _, room := range locked {
		r := lily.request("addComment", vars{"roomId": room, "body": "waits"}, "comment { id }")
		writers.Go(func() error {
			response, err := lily.Do(t.Context(), r.query, r.vars)
			return errors.Join(err, response.Err())
		})
	}
	eventually(t, 3, func() int {
		return len(db.rows(t, "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"))
	})

	lily.comments(t, lily.createRoom(t), 20)

	require.NoError(t, stalled.Rollback())
	assert.NoError(t, writers.Wait())
}

func TestSubscriptionsThatDifferOnlyInSpellingShareAnExecution(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		room, socket := lily.createRoom(t), s.guest().Connect(t)
		start := lily.roomCursor(t, room)
		streams := times(90, func(i int) *testclient.Subscription {
			return socket.Subscribe(t, fmt.Sprintf(`subscription S%[1]d($v%[1]d: ID!) { roomEvents(roomId: $v%[1]d, after: %[2]q) { ...F%[1]d } } # %[1]d
				fragment F%[1]d on CommentAdded { edge { node { body } } }`, i, start), vars{fmt.Sprint("v", i): room})
		})
		deliver := func() {
			lily.comment(t, room, "hello")
			for _, events := range streams {
				assertList(t, events.Next(t).Get("@dig:body"), "hello")
			}
		}
		deliver()

		assert.Less(t, statements(s.during(t, deliver)), 20)
	})
}

// Damaged rows stand in for bugs: a reply whose root is gone, and an event that names no message.
func TestAPanicInACommitOrAnEventLeavesTheNodeServing(t *testing.T) {
	onEachStack(t, func(t *testing.T, stack stack) {
		s, server := startBinary(t, stack)
		lily, db := s.member(t, "Lily"), s.database(t)
		post, room := lily.createPost(t, "post"), lily.createRoom(t)
		orphan := lily.answer(t, post, lily.reply(t, post, "root"), "orphan")
		start, live := lily.roomCursor(t, room), lily.watchRoom(t, room)
		lily.comment(t, room, "hello")
		live.Next(t)

		db.run(t, "DELETE FROM messages WHERE body = 'root'")
		lily.refused(t, "INTERNAL", "deleteMessage", vars{"id": orphan})
		assert.Equal(t, "INTERNAL", lily.Fail(t, nodeQuery("Reply", "conversation { id }"), vars{"id": orphan}).Code)
		db.run(t, `INSERT INTO events SELECT id, head + 1, last_at, '{"seq":2,"kind":"added"}' FROM places WHERE kind = 2`)
		db.run(t, "UPDATE places SET head = head + 1 WHERE kind = 2")
		assert.Equal(t, "INTERNAL", live.Failure(t).Code)
		assert.Equal(t, "INTERNAL", lily.Subscribe(t, roomEvents, vars{"id": room, "after": start}).Failure(t).Code)

		lily.reply(t, post, "the post still takes replies")
		assert.Contains(t, server.Stderr(), "panic: runtime error")
	})
}

func TestHostsModerateWithinAGenerousLimitAndAdminsHaveNone(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		tom, admin := s.member(t, "Tom"), s.admin(t)
		for name, input := range map[string]func(room, comment string) vars{
			"updatePlace":    func(room, _ string) vars { return vars{"placeId": room, "title": "new"} },
			"setPinned":      func(_, comment string) vars { return vars{"messageId": comment, "pinned": true} },
			"approveMessage": func(_, comment string) vars { return vars{"messageId": comment} },
			"deleteMessage":  func(_, comment string) vars { return vars{"id": comment} },
			"banUser":        func(room, _ string) vars { return vars{"placeId": room, "userId": tom.id} },
			"unbanUser":      func(room, _ string) vars { return vars{"placeId": room, "userId": tom.id} },
		} {
			host := s.member(t, "Host")
			room := host.createRoom(t)
			act := input(room, admin.comment(t, room, "hello"))

			allowed := 90 // Decisions must keep up with a raid.
			if name == "updatePlace" || name == "setPinned" {
				allowed = 9
			}
			tried := allowed * 3 / 2

			counted := outcomes(together(t, slices.Repeat([]request{host.request(name, act, "__typename")}, tried)))

			assert.GreaterOrEqual(t, counted[""], allowed, name)
			assert.Positive(t, counted[rateLimited], name)
			assert.Equal(t, tried, counted[""]+counted[rateLimited], name)
			host.comment(t, room, "writing has an allowance of its own")
			allTogether(t, slices.Repeat([]request{admin.request(name, act, "__typename")}, tried))
		}
		allTogether(t, slices.Repeat([]request{admin.request("createRoom", vars{"title": "Lobby", "key": "lobby"}, "room { id }")}, 14))
	}, threeWritesAMinute)
}

func TestManyUnreadRemindersAreMarkedInSmallCommitsWithExactCounts(t *testing.T) {
	onEachStack(t, func(t *testing.T, stack stack) {
		s, _ := startBinary(t, stack)
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		tom.flood(t, tom.createRoom(t), 2100, lily)
		newest := lily.viewer(t, "notifications(first: 2) { nodes { id } }").Get("notifications.nodes.1.id").String()
		tom.message(t, lily, "later")
		events := lily.Subscribe(t, `subscription($after: String) { viewerEvents(after: $after) { ... on NotificationsRead { kind through } } }`,
			vars{"after": lily.viewerCursor(t)})

		lily.do(t, "markRemindersRead", vars{"through": newest})

		assert.Equal(t, counts{"MENTION": 1, "MESSAGE": 1}, countsOf(lily.viewer(t, "reminders { kind count }").Get("reminders")))
		assert.Equal(t, []string{"2"}, s.database(t).rows(t, "SELECT COUNT(*) FROM notifications WHERE NOT is_read"))
		assert.Equal(t, []string{"MENTION", "MENTION"}, times(2, func(int) string { return events.Next(t).Get("kind").String() }))
		assertJSONf(t, events.Next(t), `{"kind": null, "through": %q}`, newest)
	})
}

func TestWorkFollowsThePageAndNotTheLengthOfTheList(t *testing.T) {
	slow(t)
	t.Parallel()
	const length = 1500
	s, _ := startBinary(t, postgres, "REDIS_URL=")
	db := s.database(t)
	db.analyzeAmongSmallLists(t, 5)
	people, spammer := s.members(t, 30), s.member(t, "Spammer")
	lily := people[0]
	post := lily.createPost(t, "post")
	root := lily.reply(t, post, "root")
	allTogether(t, times(2*length, func(i int) request {
		if i < length {
			return people[i%len(people)].request("addReply", vars{"postId": post, "body": "answer", "replyToId": root}, "reply { id }")
		}
		return spammer.request("addReply", vars{"postId": post, "body": "spam"}, "reply { id }")
	}))
	lily.do(t, "banUser", vars{"userId": spammer.id, "placeId": post, "deleteMessages": true})
	lily.do(t, "updatePlace", vars{"placeId": post, "requiresApproval": true})
	allTogether(t, times(length, func(int) request {
		return people[1].request("addReply", vars{"postId": post, "body": "held"}, "reply { id }")
	}))
	db.run(t, fmt.Sprintf("INSERT INTO places (id, kind, created_at) SELECT n, 1 + n %% 2, n FROM generate_series(1, %d) n; ANALYZE places", 20*length))
	eventually(t, []string{"true"}, func() []string { return db.rows(t, "SELECT COUNT(*) < 100 FROM place_counts") })
	db.awaitChangeReaders(t)
	conversation := lily.conversationOf(t, root)
	participants := strings.Join(times(20, func(i int) string { return fmt.Sprintf("a%d: participants(first: %[1]d) { id }", i) }), " ")

	for name, operation := range map[string]func(){
		"participants": func() { assert.Len(t, lily.read(t, "Conversation", conversation, participants).Get("a19").Array(), 19) },
		"most liked": func() {
			assertList(t, lily.post(t, post, "conversations(order: MOST_LIKED) { nodes { id } }").Get("@dig:id"), conversation)
		},
		"totals": func() {
			assertJSONf(t, lily.Must(t, "{ posts(first: 0) { totalCount } rooms(first: 0) { totalCount } }", nil),
				`{"posts": {"totalCount": %d}, "rooms": {"totalCount": %d}}`, 10*length+1, 10*length)
		},
	} {
		before := db.rowsRead(t)
		operation()
		assert.Less(t, db.rowsRead(t)-before, length/3, name)
	}
}
