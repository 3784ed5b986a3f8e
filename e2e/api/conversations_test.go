package api

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A thread is a post of Lily's with two conversations:
//
//	Tom ← Kay ← Lily
//	Kay
type thread struct {
	lily, tom, kay                   person
	post, root, middle, leaf, second string
	conversation                     string
}

func newThread(t *testing.T, s *site) thread {
	t.Helper()
	th := thread{lily: s.member(t, "Lily"), tom: s.member(t, "Tom"), kay: s.member(t, "Kay")}
	th.post = th.lily.createPost(t, "今天很开心")
	th.root = th.tom.reply(t, th.post, "是吗")
	th.second = th.kay.reply(t, th.post, "me too")
	th.middle = th.kay.answer(t, th.post, th.root, "她肯定很开心啦，因为……")
	th.leaf = th.lily.answer(t, th.post, th.middle, "恩，今天去玩了")
	th.conversation = th.tom.conversationOf(t, th.root)
	return th
}

func TestAReplyKnowsWhomItAnswersAndWhereItIs(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th, guest := newThread(t, s), s.guest()
		const fields = "post { id } conversation { id } replyTo { id } replyToUser { name } ancestors { id }"

		assertJSONf(t, guest.read(t, "Reply", th.root, fields),
			`{"post": {"id": %q}, "conversation": {"id": %q}, "replyTo": null, "replyToUser": {"name": "Lily"}, "ancestors": []}`,
			th.post, th.conversation)
		assertJSONf(t, guest.read(t, "Reply", th.leaf, fields),
			`{"post": {"id": %q}, "conversation": {"id": %q}, "replyTo": {"id": %[4]q}, "replyToUser": {"name": "Kay"},
			"ancestors": [{"id": %[3]q}, {"id": %[4]q}]}`, th.post, th.conversation, th.root, th.middle)
	})
}

func TestAConversationHoldsItsRootAndAllThatDescendsFromIt(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th, guest := newThread(t, s), s.guest()
		again := th.tom.answer(t, th.post, th.root, "Tom again")

		got := guest.Must(t, `query($id: ID!) { conversation(id: $id) {
			post { id } root { id }
			all: replies { totalCount nodes { id } }
			rest: replies(includeRoot: false) { totalCount nodes { id } }
			participants { name }
			two: participants(first: 2) { name }
		} }`, vars{"id": th.conversation}).Get("conversation")

		assertList(t, got.Get("[post.id,root.id,all.totalCount,rest.totalCount]"), th.post, th.root, "4", "3")
		assertList(t, got.Get("all.nodes.#.id"), th.root, th.middle, th.leaf, again)
		assertList(t, got.Get("rest.nodes.#.id"), th.middle, th.leaf, again)
		assertList(t, got.Get("participants.#.name"), "Tom", "Kay", "Lily")
		assertList(t, got.Get("two.#.name"), "Tom", "Kay")
	})
}

func TestAPostListsRepliesOldestFirstAndConversationsNewestFirst(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th := newThread(t, s)

		got := s.guest().post(t, th.post, "replies { nodes { id } } conversations { totalCount nodes { root { id } } }")

		assertList(t, got.Get("replies.nodes.#.id"), th.root, th.second, th.middle, th.leaf)
		assertList(t, got.Get("conversations.nodes.#.root.id"), th.second, th.root)
		assert.EqualValues(t, 2, got.Get("conversations.totalCount").Int())
	})
}

func TestAddReplyReturnsTheEdgesThatTheListsThenShow(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		post := lily.createPost(t, "post")
		const fields = "edge { cursor node { id } } conversationEdge { cursor node { id } }"

		root := lily.mutate(t, "addReply", vars{"postId": post, "body": "root"}, fields)
		child := lily.mutate(t, "addReply", vars{"postId": post, "replyToId": root.Get("edge.node.id").String(), "body": "child"}, fields)

		lists := s.guest().post(t, post, "replies { edges { cursor node { id } } } conversations { edges { cursor node { id } } }")
		assertJSONf(t, lists.Get("replies.edges"), "[%s, %s]", root.Get("edge").Raw, child.Get("edge").Raw)
		assertJSONf(t, lists.Get("conversations.edges"), "[%s]", root.Get("conversationEdge").Raw)
		assertNull(t, child.Get("conversationEdge"))
	})
}

func TestAncestorsAreTheNearestOfALongChain(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		post := lily.createPost(t, "post")
		chain := []string{lily.reply(t, post, "0")}
		for i := range 24 {
			chain = append(chain, lily.answer(t, post, chain[i], fmt.Sprint(i+1)))
		}

		got := s.guest().read(t, "Reply", chain[24], `ancestors { id } two: ancestors(last: 2) { id }
			none: ancestors(last: 0) { id } all: ancestors(last: 100) { id } conversation { root { id } }`)

		assertList(t, got.Get("ancestors.#.id"), chain[4:24]...)
		assertList(t, got.Get("two.#.id"), chain[22:24]...)
		assertList(t, got.Get("none"))
		assertList(t, got.Get("all.#.id"), chain[:24]...)
		assert.Equal(t, chain[0], got.Get("conversation.root.id").String())
	})
}

func TestAReplyThatAResponseReachesManyTimesIsTheSameEachTime(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th := newThread(t, s)
		const fields = "id likeCount ancestors(last: 5) { id } replyTo { id } conversation { participants(first: 5) { id } transcript(first: 5) }"
		reached := th.lily.post(t, th.post, "replies(first: 5) { nodes { ancestors(last: 5) { "+fields+" } replyTo { "+fields+" } } }")

		replies := slices.Concat(reached.Get("replies.nodes.#.ancestors|@flatten").Array(), reached.Get("replies.nodes.#(replyTo.id)#.replyTo").Array())
		assert.Len(t, replies, 5)
		for _, reply := range replies {
			assert.JSONEq(t, th.lily.read(t, "Reply", reply.Get("id").Str, fields).Raw, reply.Raw)
		}
	})
}

func TestDeletingAParentLeavesItsRepliesVisibleCountedAndOpenToAnswers(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th, guest := newThread(t, s), s.guest()

		th.tom.delete(t, th.root)
		late := th.lily.answer(t, th.post, th.middle, "still here")

		conversation := guest.read(t, "Conversation", th.conversation, `root { body author { id } isDeleted } participants { name }
			replies { totalCount nodes { id } } rest: replies(includeRoot: false) { totalCount nodes { id } }`)
		assertJSONf(t, conversation.Get("root"), `{"body": "", "author": null, "isDeleted": true}`)
		assertList(t, conversation.Get("participants.#.name"), "Kay", "Lily")
		assertList(t, conversation.Get("replies.nodes.#.id"), th.middle, th.leaf, late)
		assert.JSONEq(t, conversation.Get("replies").Raw, conversation.Get("rest").Raw)
		assertList(t, guest.post(t, th.post, "replies { totalCount } conversations { totalCount }").Get("@dig:totalCount"), "4", "2")
		assertJSONf(t, guest.read(t, "Reply", th.middle, "replyTo { isDeleted } replyToUser { name } ancestors { id }"),
			`{"replyTo": {"isDeleted": true}, "replyToUser": null, "ancestors": [{"id": %q}]}`, th.root)
	})
}

func TestAConversationIsListedWhileAnyReplyInItRemains(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th := newThread(t, s)
		conversations := s.guest().listOf("Post", th.post, "conversations", "")
		second := th.kay.conversationOf(t, th.second)

		th.tom.delete(t, th.root)
		th.kay.delete(t, th.middle)
		assert.Equal(t, []string{second, th.conversation}, conversations.ids(t))

		th.lily.delete(t, th.leaf)
		assert.Equal(t, []string{second}, conversations.ids(t))
		assert.Equal(t, 1, conversations.page(t, nil).Total)
	})
}

func TestDeletingAPostLeavesItsRepliesReadable(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th := newThread(t, s)

		th.lily.delete(t, th.post)

		assertJSONf(t, s.guest().post(t, th.post, "body author { id } isDeleted replies { totalCount }"),
			`{"body": "", "author": null, "isDeleted": true, "replies": {"totalCount": 4}}`)
		th.tom.answer(t, th.post, th.leaf, "still open")
	})
}
