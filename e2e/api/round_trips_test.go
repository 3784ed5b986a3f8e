package api

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
)

const frontPage = `query($posts: Int, $conversations: Int, $replies: Int) {
	posts(first: $posts) { nodes {
		id body author { name }
		conversations(first: $conversations) { totalCount nodes {
			id replies(first: $replies) { totalCount nodes { id body author { name } } }
		} }
	} }
}`

// statements counts SQL statements, apart from those that also run on a timer.
func statements(change testclient.Metrics) int {
	const name = "parley_sql_statements_total"
	count := change.Sum(name)
	for _, background := range []string{"heads", "jobs", "prune"} {
		count -= change.Sum(name, `statement="`+background+`"`)
	}
	return int(count)
}

// roundTrips is the least that a query takes in a few tries, since timers and cold caches only add to it.
// The tries differ in a comment, so that none is served another's response.
func roundTrips(t *testing.T, s *site, reader person, query string, args vars) (sql, redis int) {
	t.Helper()
	least := math.MaxInt
	for try := range 4 {
		change := s.during(t, func() { reader.Must(t, fmt.Sprintln(query, "#", try), args) })
		if toSQL, toRedis := statements(change), int(change.Sum("parley_redis_round_trips_total")); toSQL+toRedis < least {
			sql, redis, least = toSQL, toRedis, toSQL+toRedis
		}
	}
	return sql, redis
}

// makePopular reads a room until Redis answers. Only a place that is read often is kept there.
func (s *site) makePopular(t *testing.T, room string) {
	t.Helper()
	before, try := s.metrics(t), 0
	eventually(t, true, func() bool {
		for range 10 {
			try++
			s.guest().Must(t, fmt.Sprintln(nodeQuery("Room", "comments(first: 1, order: NEWEST_FIRST) { nodes { id } }"), "#", try), vars{"id": room})
		}
		return s.metrics(t).Since(before).Sum("parley_timeline_pages_total", `source="redis"`) > 0
	})
}

func fillFrontPage(t *testing.T, people []person) {
	t.Helper()
	write := func(i int, input vars) request {
		return people[i%len(people)].request("addReply", input, "reply { id }")
	}
	posts := times(20, func(i int) string { return people[i%len(people)].createPost(t, "post") })
	roots := allTogether(t, times(200, func(i int) request { return write(i, vars{"postId": posts[i/10], "body": "root"}) }))
	allTogether(t, times(400, func(i int) request {
		return write(i, vars{"postId": posts[i/20], "replyToId": roots[i/2], "body": "answer"})
	}))
}

func TestABigNestedPageTakesTheRoundTripsOfASmallOne(t *testing.T) {
	onEachStack(t, func(t *testing.T, stack stack) {
		s, _ := startBinary(t, stack)
		fillFrontPage(t, s.members(t, 30))
		guest, big := s.guest(), vars{"posts": 20, "conversations": 10, "replies": 3}
		require.Len(t, guest.Must(t, frontPage, big).Get("@dig:name").Array(), 20+20*10*3)

		smallSQL, smallRedis := roundTrips(t, s, guest, frontPage, vars{"posts": 1, "conversations": 1, "replies": 1})
		bigSQL, bigRedis := roundTrips(t, s, guest, frontPage, big)

		assert.Equal(t, smallSQL, bigSQL)
		assert.Equal(t, smallRedis, bigRedis)
		assert.LessOrEqual(t, bigSQL+bigRedis, 12)
	})
}

func TestEveryRelationIsLoadedInBatches(t *testing.T) {
	slow(t)
	const size = 8
	relations := map[string][]string{
		"posts(first: $n) { nodes { %s } }": {
			"mentions { name }", "likeCount viewerHasLiked", "settings { isLocked } viewerCanModerate", "pinnedReply { body }",
			"viewerBan { reason }", "viewerCanWriteAt", "transcript(first: 3)",
			"conversations(first: 2, order: MOST_LIKED) { nodes { root { body } post { body } } }",
			"conversations(first: 2) { nodes { participants { name } transcript(first: 3) } }",
			"replies(first: 2) { nodes { replyTo { body } replyToUser { name } ancestors { body } conversation { id } viewerHasLiked } }",
		},
		"rooms(first: $n) { nodes { %s } }": {
			"host { name } viewerCount", "pinnedComment { body }", "comments { nodes { author { name } room { title } } }",
			"commentPage { totalCount nodes { mentions { name } } }",
		},
		"viewer { chats(first: $n) { nodes { %s } } }":         {"with { name } unreadCount messages { nodes { chat { id } } }"},
		"viewer { notifications(first: $n) { nodes { %s } } }": {"message { body author { name } }"},
		"reviewQueue(first: $n) { nodes { %s } }":              {"reasons message { body }"},
		"onlineUsers(first: $n) { nodes { %s } }":              {"user { name } reminders { count }"},
	}
	onOwnSites(t, func(t *testing.T, s *site) {
		admin := s.admin(t)
		for _, p := range s.members(t, size) {
			post, room := p.createPost(t, "post", admin), p.createRoom(t)
			for _, id := range []string{p.answer(t, post, p.reply(t, post, "root"), "answer"), p.comment(t, room, "comment", admin)} {
				p.do(t, "setPinned", vars{"messageId": id, "pinned": true})
			}
			admin.do(t, "reportMessage", vars{"messageId": post, "reason": "dull"})
			p.message(t, admin, "hello")
		}

		for parent, selections := range relations {
			for _, fields := range selections {
				query := "query($n: Int) { " + fmt.Sprintf(parent, fields) + " }"
				few, many := roundTripsInAll(t, s, admin, query, 2), roundTripsInAll(t, s, admin, query, size)
				assert.LessOrEqual(t, many, few+1, query)
			}
		}
	})
}

func roundTripsInAll(t *testing.T, s *site, reader person, query string, size int) int {
	t.Helper()
	sql, redis := roundTrips(t, s, reader, query, vars{"n": size})
	return sql + redis
}

func TestPagesComeFromRedisInsideTheWindowAndFromSQLBeyondIt(t *testing.T) {
	t.Parallel()
	redis := startRedis(t)
	s := newSite(t, postgres, tinyWindow, redis.use)
	lily := s.member(t, "Lily")
	room := lily.createRoom(t)
	ids := lily.comments(t, room, 12)
	s.makePopular(t, room)
	sources := func(order string, want []string) []float64 {
		change := s.during(t, func() { assert.Equal(t, want, lily.roomComments(room, order).page(t, vars{"first": 2}).IDs) })
		return []float64{change.Sum("parley_timeline_pages_total", `source="redis"`), change.Sum("parley_timeline_pages_total", `source="sql"`)}
	}

	assert.Equal(t, []float64{1, 0}, sources("NEWEST_FIRST", reversed(ids[10:])))
	assert.Equal(t, []float64{0, 1}, sources("OLDEST_FIRST", ids[:2]))
}

func TestReadersOfHistoryDoNotAskRedisInVain(t *testing.T) {
	t.Parallel()
	redis := startRedis(t)
	s := newSite(t, postgres, tinyWindow, redis.use)
	lily := s.member(t, "Lily")
	room := lily.createRoom(t)
	ids := lily.comments(t, room, 12)
	s.makePopular(t, room)
	redisReads := func(order string, want []string) float64 {
		change := s.during(t, func() {
			assert.Equal(t, want, lily.roomComments(room, order).page(t, vars{"first": len(want)}).IDs)
		})
		return change.Sum("parley_redis_round_trips_total", `call="timeline_read"`)
	}

	assert.Positive(t, redisReads("OLDEST_FIRST", ids[:1]))
	assert.Zero(t, redisReads("OLDEST_FIRST", ids[:2]))
	assert.Positive(t, redisReads("NEWEST_FIRST", reversed(ids[10:])))
}

func TestAColdTimelineIsFilledOnceHoweverManyAsk(t *testing.T) {
	t.Parallel()
	redis := startRedis(t)
	s := newSite(t, postgres, redis.use)
	lily := s.member(t, "Lily")
	room := lily.createRoom(t)
	lily.comments(t, room, 5)
	s.makePopular(t, room)
	require.NoError(t, redis.client.FlushAll(t.Context()).Err())

	change := s.during(t, func() {
		allTogether(t, times(40, func(i int) request {
			return request{lily, nodeQuery("Room", fmt.Sprintf("comments(first: %d) { nodes { id } }", i+1)), vars{"id": room}}
		}))
		s.makePopular(t, room)
	})

	assert.LessOrEqual(t, change.Sum("parley_timeline_refreshes_total", `how="fill"`), 2.0)
	assert.True(t, slices.ContainsFunc(redis.keys(t), func(key string) bool { return redis.client.Type(t.Context(), key).Val() == "hash" }))
}

func TestAPlaceThatIsReadNowAndThenIsKeptOutOfRedis(t *testing.T) {
	t.Parallel()
	redis := startRedis(t)
	s := newSite(t, postgres, redis.use)
	lily := s.member(t, "Lily")
	room := lily.createRoom(t)
	ids := lily.comments(t, room, 5)

	change := s.during(t, func() {
		for size := range 3 {
			assert.Equal(t, ids[:size+1], lily.roomComments(room, "OLDEST_FIRST").page(t, vars{"first": size + 1}).IDs)
		}
	})

	assert.Zero(t, change.Sum("parley_timeline_refreshes_total"))
	assert.Zero(t, change.Sum("parley_redis_round_trips_total", `call="timeline_read"`))
}

func TestALinkToThePostOfAReplyShowsWhatTheWholePostDoes(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		const page = "https://blog.example/tea"
		admin := s.admin(t)
		post := admin.mutate(t, "createPost", vars{"key": page, "body": "Tea"}, "post { id }").Get("post.id").Str
		query := nodeQuery("Reply", "link: post { __typename id key url } whole: post { id key url body } merged: post { id } merged: post { body }"+
			" conversation { post { id } transcript }")
		reply := s.guest().Must(t, query, vars{"id": admin.reply(t, post, "Green")}).Get("node")
		assertJSONf(t, reply.Get("link"), `{"__typename":"Post","id":%q,"key":%[2]q,"url":%[2]q}`, post, page)
		assertJSONf(t, reply.Get("whole"), `{"id":%q,"key":%[2]q,"url":%[2]q,"body":"Tea"}`, post, page)
		assertJSONf(t, reply.Get("merged"), `{"id":%q,"body":"Tea"}`, post)
		assert.Contains(t, reply.Get("conversation.transcript.0").Str, "Admin: Tea")
	})
}

func TestAPopularLargePostsPageComesFromMemoryUntilThePostChanges(t *testing.T) {
	onEachStack(t, func(t *testing.T, stack stack) {
		s := newSite(t, stack, tinyWindow)
		lily := s.member(t, "Lily")
		post := lily.createPost(t, "post")
		replies := times(4, func(i int) string { return lily.reply(t, post, fmt.Sprint(i)) })
		try := 0
		newest := func() string {
			try++
			query := fmt.Sprintln(nodeQuery("Post", "replies(first: 2, order: NEWEST_FIRST) { totalCount nodes { body } }"), "#", try)
			return s.guest().Must(t, query, vars{"id": post}).Get("node.replies.[totalCount,nodes.#.body]").Raw
		}
		expect := func(want string) {
			t.Helper()
			assert.Equal(t, want, newest())
			eventually(t, 10, func() int {
				change := s.during(t, func() {
					for range 10 {
						assert.Equal(t, want, newest())
					}
				})
				return int(change.Sum("parley_timeline_pages_total", `source="memory"`))
			})
		}
		expect(`[4,["3","2"]]`)

		lily.do(t, "editMessage", vars{"id": replies[3], "body": "edited"})
		expect(`[4,["edited","2"]]`)

		lily.do(t, "deleteMessage", vars{"id": replies[2]})
		expect(`[3,["edited","1"]]`)

		lily.reply(t, post, "new")
		expect(`[4,["new","edited"]]`)
	})
}
