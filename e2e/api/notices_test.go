package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/parley/parley/internal/testclient"
)

// notices lists them as topic, actors, their count, and whether each is read.
func (p person) notices(t testclient.T) []string {
	t.Helper()
	nodes := p.viewer(t, "notices(first: 100) { nodes { topic actors { name } actorCount isRead } }").Get("notices.nodes").Array()
	return times(len(nodes), func(i int) string {
		return fmt.Sprint(nodes[i].Get("topic"), " ", testclient.Strings(nodes[i].Get("actors.#.name")), nodes[i].Get("actorCount"), " ", nodes[i].Get("isRead"))
	})
}

func (p person) follow(t *testing.T, actor, followed person) {
	t.Helper()
	p.do(t, "sendNotice", vars{"toUserIds": idsOf(followed), "topic": "follow", "group": "all", "actorId": actor.id, "data": actor.subject})
}

func TestNoticesJoinTheirGroupUntilItIsReadAndArePushed(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		admin, lily, tom, kay := s.admin(t), s.member(t, "Lily"), s.member(t, "Tom"), s.member(t, "Kay")
		counts := lily.Subscribe(t, "subscription { noticeCounts { topic count } }", nil)
		assertList(t, counts.Next(t))
		for _, actor := range []person{tom, kay, tom} {
			admin.follow(t, actor, lily)
			assertJSONf(t, counts.Next(t), `[{"topic":"follow","count":1}]`)
		}
		assert.Equal(t, []string{"follow [Tom Kay] 2 false"}, lily.notices(t))
		seen := lily.viewer(t, "notices { edges { cursor node { id data } } }").Get("notices.edges.0")
		assert.Equal(t, tom.subject, seen.Get("node.data").Str)

		admin.follow(t, kay, lily)
		lily.do(t, "markNoticesRead", vars{"through": seen.Get("cursor").Str})
		assert.Equal(t, []string{"follow [Kay Tom] 2 false"}, lily.notices(t), "it has grown since it was seen")
		tom.refused(t, notFound, "markNoticesRead", vars{"ids": []string{seen.Get("node.id").Str}})
		lily.do(t, "markNoticesRead", vars{"ids": []string{seen.Get("node.id").Str}})

		admin.follow(t, tom, lily)
		for range 2 {
			admin.do(t, "sendNotice", vars{"toUserIds": idsOf(lily), "topic": "system"})
		}
		assert.Equal(t, []string{"system [] 0 false", "system [] 0 false", "follow [Tom] 1 false", "follow [Kay Tom] 2 true"}, lily.notices(t))
		assertJSONf(t, lily.mutate(t, "markNoticesRead", vars{"topic": "follow"}, "noticeCounts { topic count }"),
			`{"noticeCounts":[{"topic":"follow","count":0},{"topic":"system","count":2}]}`)
		assertList(t, lily.viewer(t, `notices(topic: "follow") { nodes { isRead } }`).Get("notices.nodes.#.isRead"), "true", "true")
	})
}

func TestConcurrentNoticesAndRetriesAreCountedExactly(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		admins, stars, fans := []person{s.admin(t), s.admin(t)}, s.members(t, 2), s.members(t, 12)
		sends := times(2*len(fans), func(i int) request {
			input := vars{"toUserIds": idsOf(stars[i%2], stars[1-i%2]), "topic": "gift", "actorId": fans[i/2].id, "idempotencyKey": fmt.Sprint(i)}
			if i%2 == 0 {
				input["group"] = "all"
			}
			return admins[i/2%2].request("sendNotice", input, "recipientCount")
		})
		for _, res := range together(t, slices.Concat(sends, sends)) {
			assert.JSONEq(t, `{"data":{"sendNotice":{"recipientCount":2}}}`, res.Body)
		}
		for _, star := range stars {
			inbox := star.viewer(t, "noticeCounts { count } notices { nodes { group actorCount } }")
			assertList(t, inbox.Get("noticeCounts.#.count"), "13")
			assertList(t, inbox.Get(`notices.nodes.#(group=="all")#.actorCount`), "12")
		}
	})
}

func TestANoticeLeavesOutItsActorAndThoseWhoBlockThemAndNamesBadInput(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		admin, lily, tom, kay := s.admin(t), s.member(t, "Lily"), s.member(t, "Tom"), s.member(t, "Kay")
		kay.do(t, "setUserBlocked", vars{"userId": tom.id, "blocked": true})
		post := tom.createPost(t, "post")
		input := vars{"toUserIds": idsOf(lily, tom, kay, lily), "topic": "repost", "actorId": tom.id, "aboutId": post}
		const nobody = "user_AAAAAAAAAAE"
		for _, bad := range []vars{
			{"toUserIds": []string{lily.id, nobody}}, {"toUserIds": slices.Repeat(idsOf(lily), 1001)}, {"actorId": nobody}, {"aboutId": "post_AAAAAAAAAAE"},
			{"aboutId": admin.message(t, tom, "secret")}, {"topic": "parley.like"}, {"topic": ""}, {"group": strings.Repeat("x", 201)},
		} {
			changed := maps.Clone(input)
			maps.Copy(changed, bad)
			assert.Contains(t, bad, admin.refused(t, badInput, "sendNotice", changed).Field)
		}
		assertJSONf(t, admin.mutate(t, "sendNotice", input, "recipientCount"), `{"recipientCount":1}`)
		assertList(t, lily.viewer(t, "notices { nodes { about { id } } }").Get("notices.nodes.#.about.id"), post)
		assert.Empty(t, append(tom.notices(t), kay.notices(t)...))
	})
}

func TestALikeRemindsTheAuthorOnceHoweverOftenItIsRepeated(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom, kay := s.member(t, "Lily"), s.member(t, "Tom"), s.member(t, "Kay")
		post := lily.createPost(t, "post")
		toggle := func(fan person) {
			for _, liked := range []bool{true, false, true} {
				fan.do(t, "setLiked", vars{"messageId": post, "liked": liked})
			}
		}
		inbox := func() []string { return lily.notices(t) }
		toggle(lily)
		toggle(tom)
		eventually(t, []string{"parley.like [Tom] 1 false"}, inbox)
		lily.do(t, "markNoticesRead", vars{})
		toggle(tom)
		toggle(kay)
		eventually(t, []string{"parley.like [Kay] 1 false", "parley.like [Tom] 1 true"}, inbox)

		lily.delete(t, post)
		eventually(t, []string{}, inbox)
		assertList(t, lily.viewer(t, "noticeCounts { count }").Get("noticeCounts.#.count"), "0")
	})
}

func TestErasureTakesAUserOutOfOthersNotices(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		admin, lily, tom, kay := s.admin(t), s.member(t, "Lily"), s.member(t, "Tom"), s.member(t, "Kay")
		admin.follow(t, kay, lily)
		admin.follow(t, tom, lily)
		admin.follow(t, tom, kay)
		admin.do(t, "sendNotice", vars{"toUserIds": idsOf(tom), "topic": "private topic", "data": "private data"})
		admin.do(t, "eraseUser", vars{"userId": tom.id})
		assert.Equal(t, []string{"follow [Kay] 1 false"}, lily.notices(t))
		assertJSONf(t, kay.viewer(t, "noticeCounts { count } notices { nodes { id } }"), `{"noticeCounts":[{"count":0}],"notices":{"nodes":[]}}`)
		assert.NotContains(t, s.database(t).contents(t), tom.subject)
		assert.NotContains(t, s.database(t).contents(t), "private data")
	})
}
