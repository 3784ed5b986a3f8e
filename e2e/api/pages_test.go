package api

import (
	"crypto/rand"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/app"
	"github.com/parley/parley/internal/testclient"
)

func newPage() string { return blogPrefix + "/" + rand.Text() }

func (p person) postsByURL(t testclient.T, urls ...string) gjson.Result {
	t.Helper()
	return p.Must(t, `query($urls: [String!]!) { postsByUrl(urls: $urls) { id key } }`, vars{"urls": urls}).Get("postsByUrl")
}

func (p person) postByKey(t testclient.T, key string) gjson.Result {
	t.Helper()
	return p.Must(t, `query($key: String) { post(key: $key) { id key } }`, vars{"key": key}).Get("post")
}

func (p person) createPage(t testclient.T, key string) string {
	t.Helper()
	return p.mutate(t, "createPost", vars{"key": key, "body": "Page"}, "post { id }").Get("post.id").Str
}

// postOfReply adds a reply, and returns the ID of the post that it went to.
func (p person) postOfReply(t testclient.T, input vars) string {
	t.Helper()
	input["body"] = "Hello"
	return p.mutate(t, "addReply", input, "reply { post { id } }").Get("reply.post.id").Str
}

func TestAPageIsFoundHoweverItsAddressIsSpelled(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		admin, guest, page := s.admin(t), s.guest(), newPage()
		assertJSONf(t, guest.postsByURL(t, page+"/茶"), `[null]`)
		oldest, exact := admin.createPage(t, page+"/%e8%8c%b6/"), admin.createPage(t, page+"/茶#second")

		found := guest.postsByURL(t, page+"/茶", page+"/茶#second", page, strings.Replace(page, "https", "http", 1)+"/%E8%8C%B6/?fbclid=1", "about:blank", page+"/茶")

		assert.Equal(t, []string{oldest, exact, "", oldest, "", oldest}, times(6, func(i int) string { return found.Array()[i].Get("id").Str }))
		assertNull(t, guest.postByKey(t, page+"/茶"))
		for _, urls := range [][]string{make([]string, 101), {""}, {"/" + strings.Repeat("a", 8000)}} {
			assertBlames(t, "urls", guest.Fail(t, `query($urls: [String!]!) { postsByUrl(urls: $urls) { id } }`, vars{"urls": urls}))
		}
	})
}

func TestRepliesToAnySpellingMeetInOnePostAndUnderItsLock(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		people := s.members(t, 12)
		for range 5 {
			page := newPage()
			posts := allTogether(t, times(len(people), func(i int) request {
				url := page + strings.Repeat("/", i) + fmt.Sprint("?utm_term=", i, "#comments")
				return people[i].request("addReply", vars{"postUrl": url, "body": "First!"}, "reply { post { id } }")
			}))
			require.Equal(t, times(len(posts), func(int) string { return posts[0] }), posts)
		}

		tom, page := people[0], newPage()
		post := tom.postOfReply(t, vars{"postUrl": page + "/a/../b/?x=1&gclid=2#c", "idempotencyKey": "once"})
		assert.Equal(t, post, tom.postOfReply(t, vars{"postUrl": page + "/a/../b/?x=1&gclid=2#c", "idempotencyKey": "once"}))
		assertJSONf(t, tom.post(t, post, "key replies { totalCount }"), `{"key": %q, "replies": {"totalCount": 1}}`, page+"/b/?x=1")
		s.moderator(t).do(t, "updatePlace", vars{"placeId": post, "isLocked": true})
		tom.refused(t, forbidden, "addReply", vars{"postUrl": page + "/b?x=1#d", "body": "x"})

		for _, outside := range []string{blogPrefix + "/../admin", blogPrefix + "/%2e%2e/admin", blogPrefix + `/..\admin`, "https://else.example/posts/a"} {
			tom.refused(t, notFound, "addReply", vars{"postUrl": outside, "body": "x"})
		}
		assertBlames(t, "postUrl", tom.refused(t, badInput, "addReply", vars{"postUrl": page, "postId": post, "body": "x"}))
		assertBlames(t, "postUrl", tom.refused(t, badInput, "addReply", vars{"postUrl": page + strings.Repeat("a", 2000), "body": "x"}))
	})
}

func TestAMovedPostIsFoundAndAnsweredByEveryKeyThatItHasHad(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		admin, tom, keys := s.admin(t), s.member(t, "Tom"), times(3, func(int) string { return newPage() })
		post := admin.createPage(t, keys[0])
		first := tom.reply(t, post, "Before")
		events := tom.Subscribe(t, `subscription($id: ID!, $after: String) { postEvents(postId: $id, after: $after) { ... on PlaceUpdated { place { ... on Post { key } } } } }`,
			vars{"id": post, "after": tom.post(t, post, "replies { eventCursor }").Get("replies.eventCursor").Str})

		for _, key := range []string{keys[1], keys[2], keys[0], keys[2]} {
			assertJSONf(t, admin.mutate(t, "movePost", vars{"postId": post, "key": key}, "post { id key }").Get("post"), `{"id": %q, "key": %q}`, post, key)
			assert.Equal(t, key, events.Next(t).Get("place.key").Str)
		}

		for _, key := range keys {
			assertJSONf(t, tom.postByKey(t, key), `{"id": %q, "key": %q}`, post, keys[2])
			assert.Equal(t, post, tom.postsByURL(t, key+"/#top").Get("0.id").Str)
			assert.Equal(t, post, tom.postOfReply(t, vars{"postKey": key, "replyToId": first}))
			assert.Equal(t, post, tom.postOfReply(t, vars{"postUrl": key + "/"}))
			assert.Equal(t, post, admin.createPage(t, key))
		}
		assertJSONf(t, tom.post(t, post, "replies { totalCount }"), `{"replies": {"totalCount": 7}}`)
	})
}

func TestAMoveTakesAKeyOnlyFromAPostWithoutReplies(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		admin, tom := s.admin(t), s.member(t, "Tom")
		busy, held, empty, former := newPage(), newPage(), newPage(), newPage()
		post, other := admin.createPage(t, newPage()), admin.createPage(t, empty)
		admin.do(t, "setBlockedWords", vars{"words": []string{"spam"}})
		admin.do(t, "movePost", vars{"postId": tom.postOfReply(t, vars{"postKey": former}), "key": busy})
		tom.do(t, "addReply", vars{"postKey": held, "body": "spam"})
		for _, key := range []string{busy, former, held, " "} {
			assertBlames(t, "key", admin.refused(t, badInput, "movePost", vars{"postId": post, "key": key}))
		}
		require.Equal(t, other, s.guest().postByKey(t, empty).Get("id").Str)

		admin.do(t, "movePost", vars{"postId": post, "key": empty})

		assert.Equal(t, post, s.guest().postByKey(t, empty).Get("id").Str)
		assert.Equal(t, post, tom.postOfReply(t, vars{"postKey": empty}))
		assertJSONf(t, tom.post(t, other, "key body"), `{"key": null, "body": "Page"}`)
		assertJSONf(t, tom.Must(t, "{ posts { totalCount } }", nil), `{"posts": {"totalCount": 3}}`)
	})
}

func TestTheRowOfAKeyIsNoPost(t *testing.T) {
	t.Parallel()
	s, key := newSite(t, sqlite), newPage()
	admin, id := s.admin(t), sharedSite(t, sqlite).admin(t).createPage(t, key)
	admin.do(t, "movePost", vars{"postId": admin.createPost(t, "post"), "key": key})

	assertNull(t, admin.post(t, id, "id"))
	admin.refused(t, notFound, "addReply", vars{"postId": id, "body": "x"})
	admin.refused(t, notFound, "updatePlace", vars{"placeId": id, "isLocked": true})
	admin.refused(t, notFound, "movePost", vars{"postId": id, "key": "other"})
}

func TestAPageHearsOfItsPostOnceAndNoMore(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		const document = `subscription($url: String, $key: String) { postCreated(url: $url, key: $key) { id viewerCanModerate } }`
		tom, moderator, page := s.member(t, "Tom"), s.moderator(t), newPage()
		waiting := []*testclient.Subscription{
			s.guest().Subscribe(t, document, vars{"url": page + "/#comments"}), tom.Subscribe(t, document, vars{"key": page}),
			moderator.Subscribe(t, document, vars{"url": page + "/#comments"}),
		}
		assert.Equal(t, badInput, tom.Subscribe(t, document, nil).Failure(t).Code)

		post := tom.postOfReply(t, vars{"postUrl": page})

		for i, subscription := range append(waiting, s.guest().Subscribe(t, document, vars{"url": page})) {
			assertJSONf(t, subscription.Next(t), `{"id": %q, "viewerCanModerate": %t}`, post, i == 2)
			_, err := subscription.Receive(t.Context())
			assert.ErrorIs(t, err, io.EOF)
		}
		events := tom.stream(t, document, vars{"key": page})
		assert.Equal(t, post, events.next(t).Data.Get("postCreated.id").Str)
		name, _ := events.event(t)
		assert.Equal(t, "complete", name)
	})
}

func TestThePageOwnerIsRemindedOnceOfEachReplyToAPostWithoutAnAuthor(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		tom, page := s.member(t, "Tom"), newPage()
		post := tom.postOfReply(t, vars{"postUrl": page})
		owner := s.signIn(t, claims{"sub": "owner", "name": "Olga"})
		tom.reply(t, s.member(t, "Lily").createPost(t, "Hers"), "Not for the owner")
		tom.answer(t, post, owner.reply(t, post, "Their own"), "An answer")
		tom.reply(t, post, "A mention", owner)

		assertJSONf(t, owner.viewer(t, "user { name } notifications { nodes { kind message { body } } }"), `{"user": {"name": "Olga"}, "notifications": {"nodes": [
			{"kind": "MENTION", "message": {"body": "A mention"}}, {"kind": "REPLY", "message": {"body": "An answer"}}, {"kind": "COMMENT", "message": {"body": "Hello"}}]}}`)
		owner.do(t, "eraseUser", vars{"userId": owner.id})
		tom.reply(t, post, "Still open")
		assertNull(t, tom.Must(t, `{ user(subject: "owner") { id } }`, nil).Get("user"))
	}, func(config *app.Config) { config.PageOwner = "owner" })
}
