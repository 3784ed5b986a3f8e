package api

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSimultaneousRetriesOfAnyWriteGetOneObject(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		post, room := tom.createPost(t, "post"), tom.createRoom(t)
		postEvents, roomEvents := tom.watchPost(t, post), tom.watchRoom(t, room)
		retry := func(name string, input vars, field string) string {
			t.Helper()
			input["idempotencyKey"] = name
			ids := allTogether(t, times(8, func(i int) request {
				return lily.on(s.nodes[i%len(s.nodes)]).request(name, input, field+" { id }")
			}))
			assert.Len(t, slices.Compact(ids), 1, name)
			return ids[0]
		}

		retry("createPost", vars{"body": "hello", "mentionIds": idsOf(tom)}, "post")
		retry("createRoom", vars{"title": "hello"}, "room")
		retry("sendDirectMessage", vars{"toUserId": tom.id, "body": "hello"}, "message")
		reply := retry("addReply", vars{"postId": post, "body": "hello"}, "reply")
		comment := retry("addComment", vars{"roomId": room, "body": "hello", "mentionIds": idsOf(tom)}, "comment")

		assert.Equal(t, counts{"MESSAGE": 1, "MENTION": 2, "COMMENT": 1}, tom.unread(t))
		nextAdded(t, postEvents, reply, tom.reply(t, post, "last"))
		nextAdded(t, roomEvents, comment, tom.comment(t, room, "last"))
	})
}

func TestARetryGetsTheMessageAsItIsNow(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		input := vars{"roomId": lily.createRoom(t), "body": "first", "idempotencyKey": "k"}
		const fields = "comment { id body isDeleted } edge { cursor }"
		first := lily.mutate(t, "addComment", input, fields)
		id := first.Get("comment.id").String()

		lily.edit(t, id, "edited")
		assertJSONf(t, lily.mutate(t, "addComment", input, fields),
			`{"comment": {"id": %q, "body": "edited", "isDeleted": false}, "edge": %s}`, id, first.Get("edge").Raw)
		lily.delete(t, id)
		assertJSONf(t, lily.mutate(t, "addComment", input, fields), `{"comment": {"id": %q, "body": "", "isDeleted": true}, "edge": null}`, id)
	})
}

func TestAKeyUsedForOtherInputIsRefused(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		post := lily.createPost(t, "post")
		input := vars{"postId": post, "body": "hello", "idempotencyKey": "k"}
		id := lily.mutate(t, "addReply", input, "reply { id }").Get("reply.id").String()

		for field, value := range (vars{"body": "other", "postId": lily.createPost(t, "other"), "replyToId": id, "mentionIds": idsOf(tom)}) {
			changed := maps.Clone(input)
			changed[field] = value
			assertBlames(t, "idempotencyKey", lily.refused(t, badInput, "addReply", changed), field)
		}
		assertBlames(t, "idempotencyKey", lily.refused(t, badInput, "createPost", vars{"body": "hello", "idempotencyKey": "k"}))

		others := tom.mutate(t, "addReply", input, "reply { id }").Get("reply.id").String()
		assert.Equal(t, []string{id, others}, lily.listOf("Post", post, "replies", "").ids(t), "a key belongs to one user")
	})
}

func TestOneKeySentToTwoPlacesAtOnceWritesInOne(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		rooms := times(6, func(int) string { return lily.createRoom(t) })

		responses := together(t, times(len(rooms), func(i int) request {
			return lily.on(s.nodes[i%len(s.nodes)]).request("addComment", vars{"roomId": rooms[i], "body": "hi", "idempotencyKey": "k"}, "__typename")
		}))

		assert.Equal(t, map[string]int{"": 1, badInput: 5}, outcomes(responses))
	})
}

func TestARefusedWriteDoesNotUseUpItsKeyAndARetryPassesSlowMode(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		room := lily.createRoom(t)
		input := vars{"roomId": room, "body": "hello", "idempotencyKey": "k"}
		lily.do(t, "updatePlace", vars{"placeId": room, "isLocked": true, "slowModeSeconds": 3600})
		tom.refused(t, forbidden, "addComment", input)

		lily.do(t, "updatePlace", vars{"placeId": room, "isLocked": false})
		first := tom.mutate(t, "addComment", input, "comment { id }")

		assert.JSONEq(t, first.Raw, tom.mutate(t, "addComment", input, "comment { id }").Raw)
	})
}
