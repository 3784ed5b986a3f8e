package api

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/app"
	"github.com/parley/parley/internal/testclient"
)

var private = vars{"isPrivate": true}

func TestAPrivateSpaceAnswersAnOutsiderAsIfItDidNotExist(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		c := newChannel(t, s, vars{"isPrivate": true, "key": blogPrefix})
		c.member.do(t, "addReply", vars{"postKey": blogPrefix + "/secret", "body": "secret", "mentionIds": idsOf(c.outsider, c.owner)})
		c.member.comment(t, c.room, "secret", c.outsider)
		c.admin.do(t, "sendNotice", vars{"toUserIds": idsOf(c.outsider), "topic": "repost", "aboutId": c.post})
		inSpace := fmt.Sprintf("spaceId: %q,", c.id)
		eventually(t, []string{"secret"}, func() []string { return c.owner.across(t, `search(text: "secret", `+inSpace) })
		assert.Equal(t, []string{"secret", "post"}, c.owner.across(t, "messages("+inSpace))
		assert.Equal(t, counts{"MENTION": 1}, c.owner.unread(t))
		assertJSONf(t, c.member.read(t, "Space", c.id, "posts { totalCount } rooms { totalCount }"), `{"posts":{"totalCount":2},"rooms":{"totalCount":1}}`)

		assert.Empty(t, c.outsider.unread(t))
		assert.Empty(t, c.outsider.notices(t))
		assert.Empty(t, c.outsider.usersNamed(t, "mem", nil))
		assert.Equal(t, []string{"Steward"}, c.member.usersNamed(t, "ste", c.room))
		const empty, page = `{"nodes":[],"pageInfo":{"hasNextPage":false,"endCursor":null}}`, " { nodes { id } pageInfo { hasNextPage endCursor } }"
		for _, reader := range []person{s.guest(), c.outsider, c.member, c.admin} {
			for _, list := range []string{"posts", "rooms", "messages", fmt.Sprintf("messages(authorIds: [%q])", c.member.id), `search(text: "secret")`} {
				assertJSONf(t, reader.Must(t, "{ list: "+list+page+" }", nil).Get("list"), empty)
			}
			assertList(t, reader.Must(t, "{ posts { totalCount } rooms { totalCount } }", nil).Get("@dig:totalCount"), "0", "0")
		}

		for _, key := range []string{"/secret", "/absent"} {
			assertJSONf(t, c.outsider.Must(t, "query($key: String!) { post(key: $key) { id } postsByKey(keys: [$key]) { id } postsByUrl(urls: [$key]) { id } }",
				vars{"key": blogPrefix + key}), `{"post":null,"postsByKey":[null],"postsByUrl":[null]}`)
			for _, field := range []string{"postKey", "postUrl"} {
				assert.Equal(t, "there is no such post", c.outsider.refused(t, notFound, "addReply", vars{field: blogPrefix + key, "body": "x"}).Message)
			}
		}
	})
}

func TestRemovingAMemberEndsTheirSubscriptionsOnEveryNodeAndTheirReminders(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		c := newChannel(t, s, private)
		own := c.member.reply(t, c.post, "reply")
		c.owner.answer(t, c.post, own, "answer")
		c.owner.comment(t, c.room, "mention", c.member)
		c.owner.like(t, own)
		c.owner.comment(t, c.owner.createRoom(t), "in public", c.member)
		eventually(t, 1, func() int { return len(c.member.notices(t)) })
		require.Equal(t, counts{"REPLY": 1, "MENTION": 2}, c.member.unread(t))

		inbox := c.member.Subscribe(t, "subscription($after: String) { viewerEvents(after: $after) { __typename ... on ViewerAccessChanged { placeId } } }",
			vars{"after": c.member.viewerCursor(t)})
		staying, start := c.steward.watchRoom(t, c.room), c.member.roomCursor(t, c.room)
		var ending []*testclient.Subscription
		for _, node := range s.nodes {
			viewers := c.member.on(node).Subscribe(t, "subscription($id: ID!) { roomViewerCount(roomId: $id) }", vars{"id": c.room})
			viewers.Next(t)
			ending = append(ending, viewers, c.member.on(node).watchRoom(t, c.room))
		}
		before := c.owner.comment(t, c.room, "before")
		nextAdded(t, staying, before)
		nextAdded(t, ending[1], before)

		c.owner.remove(t, c.id, c.member)
		for _, subscription := range ending {
			res := subscription.Result(t)
			for ; res.Err() == nil; res = subscription.Result(t) {
				assert.NotContains(t, res.Body, "after")
			}
			assert.Equal(t, notFound, res.Code())
		}
		nextAdded(t, staying, c.owner.comment(t, c.room, "after", c.member))
		assert.Equal(t, notFound, c.member.Subscribe(t, roomEvents, vars{"id": c.room, "after": start}).Failure(t).Code)
		assert.Equal(t, counts{"MENTION": 1}, c.member.unread(t))
		assertJSONf(t, c.member.viewer(t, "notifications { totalCount } noticeCounts { count } spaces { nodes { id } }"),
			`{"notifications":{"totalCount":1},"noticeCounts":[{"count":0}],"spaces":{"nodes":[]}}`)
		event := inbox.Next(t)
		for event.Get("__typename").Str == "NotificationsRemoved" {
			event = inbox.Next(t)
		}
		assert.Equal(t, c.id, event.Get("placeId").Str)
		c.member.refused(t, notFound, "editMessage", vars{"id": own, "body": "x"})
	})
}

func TestAPrivateRoomsMembersShareItsPagesAndEventsBeforeAndAfterARemoval(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		c, crowd := newChannel(t, s, private), s.members(t, 20)
		c.owner.setRole(t, c.id, "MEMBER", crowd...)
		const page = "query($id: ID!) { room(id: $id) { comments { nodes { body } } } }"
		read := func(readers ...person) (bodies []string) {
			for _, res := range together(t, times(len(readers), func(i int) request { return request{readers[i], page, vars{"id": c.room}} })) {
				bodies = append(bodies, res.Data.Get("room.comments.nodes.0.body").Str)
			}
			return bodies
		}
		const events = "subscription($id: ID!, $after: String) { roomEvents(roomId: $id, after: $after) { ... on CommentAdded { edge { node { id authorMember { role } } } } } }"
		start := vars{"id": c.room, "after": c.owner.roomCursor(t, c.room)}
		subscribers := times(len(crowd), func(i int) *testclient.Subscription { return crowd[i].Subscribe(t, events, start) })
		say := func() {
			id := c.owner.comment(t, c.room, "secret")
			for _, subscriber := range subscribers {
				assertJSONf(t, subscriber.Next(t).Get("edge.node"), `{"id":%q,"authorMember":{"role":"OWNER"}}`, id)
			}
		}
		say()

		c.owner.remove(t, c.id, crowd[0])
		assert.Equal(t, notFound, subscribers[0].Failure(t).Code)
		subscribers = subscribers[1:]
		assert.Less(t, s.during(t, say).Sum("parley_sql_statements_total", `statement="members"`), 5.0)
		eventually(t, true, func() bool {
			shared := s.during(t, func() {
				assert.Equal(t, []string{""}, read(c.outsider))
				assert.Equal(t, slices.Repeat([]string{"secret"}, len(subscribers)), read(crowd[1:]...))
				assert.Equal(t, []string{"", "", ""}, read(crowd[0], c.outsider, s.guest()))
			})
			return shared.Sum("parley_shared_responses_total", `result="hit"`) > 15
		})
	})
}

func TestNoSpellingOrWayOfCreatingAPrivatePageMakesItPublic(t *testing.T) {
	const host, members = "https://site.example", "https://site.example/members"
	onOwnSites(t, func(t *testing.T, s *site) {
		c := newChannel(t, s, vars{"isPrivate": true, "key": members})
		spaceOf := func(p person, mutation string, input vars, fields string) string {
			return p.mutate(t, mutation, input, fields).Get("@dig:id|0").Str
		}
		for i, folder := range []string{host + "//members", host + "/%6dembers", host + "/a/../members", members + "/"} {
			for _, field := range []string{"postUrl", "postKey"} {
				input := vars{field: fmt.Sprint(folder, "/", field, i), "body": "x"}
				c.outsider.refused(t, notFound, "addReply", input)
				if field == "postUrl" {
					assert.Equal(t, c.id, spaceOf(c.member, "addReply", input, "reply { post { space { id } } }"), folder)
				}
			}
		}
		assert.Equal(t, c.id, spaceOf(c.admin, "createPost", vars{"key": "http://SITE.example/members/made", "body": "x"}, "post { space { id } }"))
		public := c.outsider.mutate(t, "addReply", vars{"postUrl": host + "/membership", "body": "x"}, "reply { post { id } }").Get("reply.post.id").Str
		assert.Equal(t, "key", c.admin.refused(t, badInput, "movePost", vars{"postId": public, "key": members + "/moved"}).Field)
	}, func(c *app.Config) { c.PostKeyPrefixes = []string{host, members} })
}

func TestABanTellsAnOutsiderNothingOfAPrivatePlace(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		c := newChannel(t, s, private)
		before := c.outsider.viewerCursor(t)
		for _, place := range []string{c.id, c.room, c.post} {
			for _, name := range []string{"banUser", "unbanUser"} {
				c.owner.do(t, name, vars{"userId": c.outsider.id, "placeId": place})
			}
		}
		assert.Equal(t, before, c.outsider.viewerCursor(t))
	})
}
