package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A kind of message, with a way to write one and the list that then shows it.
type messageKind struct {
	typeName string
	write    func(body string) string
	list     list
}

// messageKinds gives an author new places to write each kind of message that is listed under something.
func messageKinds(t *testing.T, author, reader person) []messageKind {
	t.Helper()
	post, room := reader.createPost(t, "post"), reader.createRoom(t)
	reader.message(t, author, "hello")
	return []messageKind{
		{"Reply", func(body string) string { return author.reply(t, post, body) }, reader.listOf("Post", post, "replies", "")},
		{"Comment", func(body string) string { return author.comment(t, room, body) }, reader.listOf("Room", room, "comments", "")},
		{
			"DirectMessage", func(body string) string { return author.message(t, reader, body) },
			reader.listOf("Chat", reader.chatWith(t, author), "messages", ""),
		},
	}
}

func TestAnEditChangesTheTextAndNotThePosition(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		for _, kind := range messageKinds(t, lily, tom) {
			id := kind.write("eth")
			kind.write("later")
			before, written := kind.list.page(t, nil), tom.read(t, kind.typeName, id, "createdAt editedAt")

			edited := lily.mutate(t, "editMessage", vars{"id": id, "body": "the"}, "message { body createdAt editedAt }").Get("message")

			assertNull(t, written.Get("editedAt"))
			assertList(t, edited.Get("[body,createdAt]"), "the", written.Get("createdAt").String())
			assert.False(t, edited.Get("editedAt").Time().Before(written.Get("createdAt").Time()))
			assert.JSONEq(t, edited.Raw, tom.read(t, kind.typeName, id, "body createdAt editedAt").Raw)
			assert.Equal(t, before, kind.list.page(t, nil))
		}
	})
}

func TestADeletedMessageLeavesItsListButItsLinkResolves(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		for _, kind := range messageKinds(t, lily, tom) {
			kind.write("stays")
			before := kind.list.page(t, nil)
			id := kind.write("regret")
			assert.Equal(t, before.Total+1, kind.list.page(t, nil).Total)

			for range 2 {
				deleted := lily.mutate(t, "deleteMessage", vars{"id": id}, "message { body author { id } isDeleted }")

				assertJSONf(t, deleted.Get("message"), `{"body": "", "author": null, "isDeleted": true}`)
				assert.JSONEq(t, deleted.Get("message").Raw, tom.read(t, kind.typeName, id, "body author { id } isDeleted").Raw)
				assert.Equal(t, before, kind.list.page(t, nil))
			}
			lily.refused(t, notFound, "editMessage", vars{"id": id, "body": "back again"})
		}
	})
}

func TestAnEditKeepsMentionsUnlessItNamesOthers(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom, kay := s.member(t, "Lily"), s.member(t, "Tom"), s.member(t, "Kay")
		room := lily.createRoom(t)
		id := lily.comment(t, room, "hello", kay, tom, kay)
		mentions := func(want ...string) {
			t.Helper()
			assertList(t, tom.room(t, room, "comments { nodes { mentions { name } } }").Get("comments.nodes.0.mentions.#.name"), want...)
		}
		mentions("Kay", "Tom")

		lily.edit(t, id, "hello again")
		mentions("Kay", "Tom")
		lily.do(t, "editMessage", vars{"id": id, "body": "hello Tom", "mentionIds": idsOf(tom)})
		mentions("Tom")
		lily.do(t, "editMessage", vars{"id": id, "body": "hello nobody", "mentionIds": idsOf()})
		mentions()
		lily.do(t, "editMessage", vars{"id": id, "body": "hello Kay", "mentionIds": idsOf(kay)})
		lily.delete(t, id)
		assertList(t, tom.read(t, "Comment", id, "mentions { id }").Get("mentions"))
	})
}

func TestTextComesBackExactlyAsWritten(t *testing.T) {
	texts := []string{
		"  spaces kept  ", "line\r\nbreaks\n\tand tabs", `<script>alert("x")</script> &amp; <b>`,
		`'); DROP TABLE messages; -- $1 ? %s \u0000 \`, "👨‍👩‍👧‍👦 🇨🇳 e\u0301 é", "\u202eright to left\u2028\u2029\ufeff\ufffd",
		"ＦＵＬＬ　ｗｉｄｔｈ", "\x01\x1b[31m\x7f", `{"json": [1e400]}`, "null", "0012", "data: x\n\nevent: complete",
	}
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, guest := s.member(t, "Lily"), s.guest()
		room := lily.createRoom(t)
		events := guest.watchRoom(t, room)

		for _, text := range texts {
			id := lily.comment(t, room, text)
			assert.Equal(t, text, events.Next(t).Get("edge.node.body").String())
			assert.Equal(t, text, guest.read(t, "Comment", id, "body").Get("body").String())
		}

		assertList(t, guest.room(t, room, "comments(order: OLDEST_FIRST) { nodes { body } }").Get("comments.nodes.#.body"), texts...)
	})
}

func TestLengthIsCountedAsAPersonCountsIt(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		room := lily.createRoom(t)
		const family = "👨‍👩‍👧‍👦"

		lily.comment(t, room, strings.Repeat(family, 500))
		lily.refused(t, badInput, "addComment", vars{"roomId": room, "body": strings.Repeat(family, 501)})
		lily.createPost(t, strings.Repeat("字", 10_000))
		lily.refused(t, badInput, "createPost", vars{"body": strings.Repeat("字", 10_001)})
		lily.refused(t, badInput, "createPost", vars{"body": strings.Repeat(family, 64<<10/len(family)+1)})
	})
}

func TestEachMutationOfARequestSeesThoseBeforeIt(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		room := lily.createRoom(t)

		got := lily.Must(t, `mutation($id: ID!) {
			a: addComment(input: {roomId: $id, body: "a"}) { comment { room { title comments { totalCount } } } }
			b: updatePlace(input: {placeId: $id, title: "Renamed"}) { __typename }
			c: addComment(input: {roomId: $id, body: "c"}) { comment { room { title comments { totalCount } } } }
		}`, vars{"id": room})

		assertList(t, got.Get("@dig:title"), "Launch", "Renamed")
		assertList(t, got.Get("@dig:totalCount"), "1", "2")
	})
}
