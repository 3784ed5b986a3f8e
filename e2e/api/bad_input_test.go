package api

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/parley/parley/internal/testclient"
)

var (
	badTexts = []any{"", " \t\n", "\u3000\u200b\ufeff", "nul\x00inside", strings.Repeat("x", 10_001)}
	badKeys  = []any{" ", "nul\x00inside", strings.Repeat("x", 2001)}
)

// garbled spoils an ID or a cursor in several ways.
func garbled(good string) []any {
	return []any{"nonsense", good[:len(good)-3], good + "AAAA", good + "\x00", "字" + good, "-1", strings.Repeat("A", 5000)}
}

func assertBlames(t *testing.T, field string, failure testclient.Error, about ...any) {
	t.Helper()
	assert.Equal(t, testclient.Extensions{Code: badInput, Field: field}, failure.Extensions, "%.300s", fmt.Sprint(about, failure))
	assert.Contains(t, failure.Message, field)
}

func TestABadInputFieldIsNamedAndWritesNothing(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		lily, tom := s.admin(t), s.member(t, "Tom")
		post, room := lily.createPost(t, "post"), lily.createRoom(t)
		reply, comment, direct := lily.reply(t, post, "reply"), lily.comment(t, room, "comment"), tom.message(t, lily, "direct")
		foreignReply, chat := lily.reply(t, lily.createPost(t, "another"), "reply"), lily.chatWith(t, tom)
		badID := func(good, wrongType string) []any { return append(garbled(good), "", wrongType) }
		badMentions := []any{[]string{"nonsense"}, []string{room}, idsOf(s.members(t, 21)...)}
		badRetryKeys := []any{"nul\x00inside", strings.Repeat("k", 201)}
		everything := func() string {
			return lily.Must(t, `{
				posts { nodes { body settings { slowModeSeconds } replies { eventCursor } likeCount } } blockedWords
				rooms { nodes { title comments { eventCursor } } } reviewQueue { totalCount } bans { totalCount }
				viewer { notifications { eventCursor } blockedUsers { totalCount } }
			}`, nil).Raw
		}
		before := everything()

		for _, row := range []struct {
			mutation string
			good     vars
			bad      map[string][]any
		}{
			{"createPost", vars{"body": "ok"}, map[string][]any{
				"body": badTexts, "key": badKeys, "mentionIds": badMentions, "idempotencyKey": badRetryKeys,
			}},
			{"addReply", vars{"postId": post, "body": "ok"}, map[string][]any{
				"body": badTexts, "postId": append(badID(post, room), nil), "mentionIds": badMentions,
				"replyToId": append(badID(reply, comment), foreignReply, post), "idempotencyKey": badRetryKeys,
			}},
			{"addReply", vars{"body": "ok"}, map[string][]any{"postKey": badKeys}},
			{"createRoom", vars{"title": "ok"}, map[string][]any{"title": badTexts, "key": badKeys, "idempotencyKey": badRetryKeys}},
			{"addComment", vars{"roomId": room, "body": "ok"}, map[string][]any{
				"body": append(badTexts, strings.Repeat("x", 501)), "roomId": badID(room, post), "mentionIds": badMentions,
			}},
			{"sendDirectMessage", vars{"toUserId": tom.id, "body": "ok"}, map[string][]any{
				"body": badTexts, "toUserId": append(badID(tom.id, chat), lily.id),
			}},
			{"editMessage", vars{"id": comment, "body": "ok"}, map[string][]any{
				"body": append(badTexts, strings.Repeat("x", 501)), "id": badID(comment, room), "mentionIds": badMentions,
			}},
			{"deleteMessage", vars{}, map[string][]any{"id": badID(comment, tom.id)}},
			{"markRemindersRead", vars{}, map[string][]any{"through": badID(direct, direct), "ids": {[]string{"nonsense"}, []string{direct}}}},
			{"markChatRead", vars{"chatId": chat}, map[string][]any{"chatId": badID(chat, room), "through": badID(direct, comment)}},
			{"setLiked", vars{"liked": true}, map[string][]any{"messageId": append(badID(reply, comment), direct)}},
			{"updatePlace", vars{"placeId": room}, map[string][]any{
				"placeId": badID(room, chat), "title": badTexts, "slowModeSeconds": {-1, 1<<31 - 1},
			}},
			{"updatePlace", vars{"placeId": post}, map[string][]any{"title": {"posts have none"}}},
			{"setPinned", vars{"pinned": true}, map[string][]any{"messageId": append(badID(comment, post), direct)}},
			{"reportMessage", vars{"messageId": reply, "reason": "ok"}, map[string][]any{"messageId": badID(reply, room), "reason": badTexts}},
			{"approveMessage", vars{}, map[string][]any{"messageId": badID(reply, room)}},
			{"banUser", vars{"userId": tom.id}, map[string][]any{
				"userId": badID(tom.id, room), "placeId": badID(room, chat), "reason": badTexts[3:],
				"until": {"tomorrow", "2999-01-01T00:00:00", "2001-01-01T00:00:00Z"},
			}},
			{"unbanUser", vars{"userId": tom.id}, map[string][]any{"userId": badID(tom.id, room), "placeId": badID(room, chat)}},
			{"setBlockedWords", vars{}, map[string][]any{"words": {
				[]string{" "}, []string{"nul\x00"}, []string{strings.Repeat("x", 101)}, times(5001, func(i int) string { return fmt.Sprint("w", i) }),
			}}},
			{"setUserBlocked", vars{"blocked": true}, map[string][]any{"userId": append(badID(tom.id, room), lily.id)}},
			{"eraseUser", vars{}, map[string][]any{"userId": badID(tom.id, room)}},
		} {
			for field, values := range row.bad {
				for _, value := range values {
					input := maps.Clone(row.good)
					input[field] = value
					res := lily.Send(t, mutation(row.mutation, "__typename"), vars{"input": input})
					if assert.Error(t, res.Err(), "%s %.300s", row.mutation, fmt.Sprint(input)) {
						assertBlames(t, field, res.Errors[0], row.mutation, input)
					}
				}
			}
		}

		lily.refused(t, badInput, "addReply", vars{"postId": post, "postKey": blogPrefix + "/1", "body": "both"})
		assert.JSONEq(t, before, everything())
	})
}

func TestABadArgumentIsNamed(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		th := newThread(t, s)
		lily := th.lily
		room, otherRoom := lily.createRoom(t), lily.createRoom(t)
		comment := lily.comment(t, room, "hello")
		lily.comment(t, otherRoom, "hello")
		cursorOf := func(l list) string { return l.page(t, nil).end() }
		cursor := cursorOf(lily.roomComments(room, "OLDEST_FIRST"))
		badCursors := append(garbled(cursor), comment, lily.roomCursor(t, room),
			cursorOf(lily.roomComments(otherRoom, "OLDEST_FIRST")), cursorOf(lily.viewerList("notifications")))
		badSizes := []any{-1, 101, 1<<31 - 1}
		inRoom := func(fields string) string { return fmt.Sprintf("room(id: %q) { %s }", room, fields) }
		inPost := func(fields string) string { return fmt.Sprintf("post(id: %q) { %s }", th.post, fields) }

		for _, row := range []struct {
			field, typeName, selection string
			values                     []any
		}{
			{"id", "ID!", "node(id: $v) { id }", garbled(room)},
			{"ids", "[ID!]!", "nodes(ids: $v) { id }", []any{[]string{room, "nonsense"}, slices.Repeat([]string{room}, 101)}},
			{"id", "ID", "post(id: $v) { id }", append(garbled(th.post), room, nil)},
			{"id", "ID", "room(id: $v) { id }", append(garbled(room), th.post, nil)},
			{"id", "ID!", "conversation(id: $v) { id }", append(garbled(th.conversation), th.root)},
			{"key", "String", "post(key: $v) { id }", badKeys},
			{"key", "String", "room(key: $v) { id }", badKeys},
			{"subject", "String!", "user(subject: $v) { id }", badKeys},
			{"withUserId", "ID!", "viewer { chat(withUserId: $v) { id } }", append(garbled(lily.id), room)},
			{"first", "Int", "posts(first: $v) { totalCount }", badSizes},
			{"first", "Int", "viewer { notifications(first: $v) { totalCount } }", badSizes},
			{"first", "Int", inRoom("comments(first: $v) { totalCount }"), badSizes},
			{"last", "Int", inRoom("comments(last: $v) { totalCount }"), badSizes},
			{"last", "Int", inRoom("comments(first: 1, last: $v) { totalCount }"), []any{1}},
			{"after", "String", inRoom("comments(after: $v) { totalCount }"), badCursors},
			{"before", "String", inRoom("comments(before: $v) { totalCount }"), badCursors},
			{"after", "String", inPost("conversations(after: $v) { totalCount }"), []any{cursor}},
			{"after", "String", "rooms(after: $v) { totalCount }", []any{cursor}},
			{"around", "ID", inRoom("comments(around: $v) { totalCount }"), append(garbled(comment), room)},
			{"around", "ID", inRoom(`comments(at: "2020-01-01T00:00:00Z", around: $v) { totalCount }`), []any{comment}},
			{"at", "DateTime", inRoom("comments(at: $v) { totalCount }"), []any{"", "2020-01-01", "2020-01-01 00:00:00", "2020-01-01T00:00:00", 5}},
			{"page", "Int!", inRoom("commentPage(page: $v) { page }"), []any{0, -1, 1<<31 - 1}},
			{"pageSize", "Int!", inRoom("commentPage(pageSize: $v) { page }"), append(badSizes, 0)},
			{"first", "Int!", inPost("transcript(first: $v)"), []any{-1, 1001}},
			{"timeZone", "String!", inPost("transcript(timeZone: $v)"), []any{"Mars/Olympus", "", "Local", "../UTC", "UTC\x00"}},
			{"last", "Int!", inPost("replies(first: 1) { nodes { ancestors(last: $v) { id } } }"), badSizes[:2]},
			{"first", "Int!", inPost("conversations(first: 1) { nodes { participants(first: $v) { id } } }"), badSizes[:2]},
		} {
			for _, value := range row.values {
				res := lily.Send(t, "query($v: "+row.typeName+") { "+row.selection+" }", vars{"v": value})
				if assert.Error(t, res.Err(), "%s %.100s", row.selection, fmt.Sprint(value)) {
					assertBlames(t, row.field, res.Errors[0], row.selection, value)
				}
			}
		}
	})
}

func TestASubscriptionsBadArgumentIsNamed(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		th := newThread(t, s)
		room, socket := th.lily.createRoom(t), th.lily.Connect(t)
		refused := func(field, query string, args vars) {
			t.Helper()
			assertBlames(t, field, socket.Subscribe(t, query, args).Failure(t), args)
		}

		for _, cursor := range append(garbled(th.lily.roomCursor(t, room)), th.lily.postCursor(t, th.post), th.lily.viewerCursor(t)) {
			refused("after", roomEvents, vars{"id": room, "after": cursor})
		}
		refused("after", postEvents, vars{"id": th.post, "after": th.lily.listOf("Post", th.post, "replies", "").page(t, nil).end()})
		refused("roomId", roomEvents, vars{"id": th.post})
		refused("roomId", viewerCount, vars{"id": "nonsense"})
		refused("postId", postEvents, vars{"id": room})
		refused("conversationId", postEvents, vars{"id": th.post, "conversation": th.root})
		refused("conversationId", postEvents, vars{"id": th.lily.createPost(t, "another"), "conversation": th.conversation})
		refused("chatId", viewerEvents, vars{"chat": room})
	})
}

// A JSON decoder would quietly turn these into U+FFFD, and the text would not come back as written.
func TestInvalidUTF8IsRefusedRatherThanRepaired(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		room := lily.createRoom(t)

		for _, text := range []string{"a\xffb", "\xe4\xbd", "\xed\xa0\x80", `lone \ud800 half`} {
			body := fmt.Sprintf(`{"query": %q, "variables": {"input": {"roomId": %q, "body": "%s"}}}`, mutation("addComment", "__typename"), room, text)
			res := lily.http(t, http.MethodPost, "/graphql", body, headers{"Content-Type": "application/json"}).graphQL(t)
			if assert.Error(t, res.Err(), "%q", text) {
				assertBlames(t, "body", res.Errors[0], text)
			}
		}

		assert.Empty(t, lily.roomComments(room, "NEWEST_FIRST").ids(t))
	})
}

func TestWhatDoesNotExistIsNullToLookUpAndNotFoundToUse(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		// IDs from another database are well formed, and name nothing here.
		elsewhere := newThread(t, newSite(t, sqlite))
		room, lily := elsewhere.lily.createRoom(t), s.admin(t)
		ids := []string{elsewhere.post, elsewhere.root, elsewhere.conversation, elsewhere.tom.id, room}

		assertJSONf(t, lily.Must(t, `query($ids: [ID!]!) { nodes(ids: $ids) { id } user(subject: "nobody") { id } }`, vars{"ids": ids}),
			`{"nodes": [null, null, null, null, null], "user": null}`)
		assertNull(t, lily.room(t, room, "id"))
		assertNull(t, lily.post(t, elsewhere.post, "id"))
		lily.refused(t, notFound, "addReply", vars{"postId": elsewhere.post, "body": "hello"})
		lily.refused(t, notFound, "addComment", vars{"roomId": room, "body": "hello"})
		lily.refused(t, notFound, "sendDirectMessage", vars{"toUserId": elsewhere.tom.id, "body": "hello"})
		lily.refused(t, notFound, "deleteMessage", vars{"id": elsewhere.root})
		lily.refused(t, notFound, "banUser", vars{"userId": elsewhere.tom.id})
		lily.refused(t, notFound, "setUserBlocked", vars{"userId": elsewhere.tom.id, "blocked": true})
		lily.refused(t, notFound, "eraseUser", vars{"userId": elsewhere.tom.id})
		assertBlames(t, "mentionIds", lily.refused(t, badInput, "createPost", vars{"body": "hello", "mentionIds": idsOf(elsewhere.tom)}))
		for _, query := range []string{roomEvents, viewerCount} {
			assert.Equal(t, notFound, lily.Subscribe(t, query, vars{"id": room}).Failure(t).Code)
		}
	})
}

func TestABadWriteDoesNotFailThoseThatShareItsCommit(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, banned := s.member(t, "Lily"), s.member(t, "Banned")
		room := lily.createRoom(t)
		lily.do(t, "banUser", vars{"userId": banned.id, "placeId": room})
		events := lily.watchRoom(t, room)

		responses := together(t, times(40, func(i int) request {
			return []person{lily, banned.on(node{Client: lily.Client})}[i%2].request("addComment", vars{"roomId": room, "body": "hi"}, "__typename")
		}))

		assert.Equal(t, map[string]int{"": 20, forbidden: 20}, outcomes(responses))
		ids := lily.roomComments(room, "OLDEST_FIRST").ids(t)
		assert.Len(t, ids, 20)
		nextAdded(t, events, ids...)
	})
}
