package api

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func (p person) reviewQueue(place string) list {
	return p.rootList("reviewQueue", "placeId: "+quoted(place))
}

func TestAHeldMessageIsInvisibleToOthersByEveryRoute(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		tom, kay := s.member(t, "Tom"), s.member(t, "Kay")
		pl.set(t, vars{"requiresApproval": true})
		events := pl.watch(t, kay)

		added := tom.mutate(t, pl.add, pl.input("secret", kay), "held: "+strings.ToLower(pl.childType)+" { id isHeld } edge { cursor }")
		id := added.Get("held.id").String()
		tom.do(t, "editMessage", vars{"id": id, "body": "still secret", "mentionIds": idsOf(kay, pl.host)})

		assertJSONf(t, added, `{"held": {"id": %q, "isHeld": true}, "edge": null}`, id)
		for _, p := range []person{tom, pl.host, s.moderator(t)} {
			assertJSONf(t, p.read(t, pl.childType, id, "body isHeld"), `{"body": "still secret", "isHeld": true}`)
			assert.Equal(t, page{IDs: []string{}, Cursors: []string{}}, pl.messages(p).page(t, nil))
		}
		for _, p := range []person{kay, s.guest()} {
			assertNull(t, p.read(t, pl.childType, id, "body"))
			assertJSONf(t, p.Must(t, "query($id: ID!) { nodes(ids: [$id]) { id } }", vars{"id": id}), `{"nodes": [null]}`)
			assert.Equal(t, notFound, p.Fail(t, pl.messages(p).query(vars{"around": id}), vars{"around": id}).Code)
		}
		kay.refused(t, notFound, "reportMessage", vars{"messageId": id, "reason": "guessing"})
		kay.refused(t, notFound, "editMessage", vars{"id": id, "body": "guessing"})
		kay.refused(t, notFound, "deleteMessage", vars{"id": id})
		kay.refused(t, notFound, "setPinned", vars{"messageId": id, "pinned": true})
		assertBlames(t, "messageId", pl.host.refused(t, badInput, "setPinned", vars{"messageId": id, "pinned": true}))
		tom.refused(t, forbidden, "approveMessage", vars{"messageId": id})
		assert.Empty(t, kay.unread(t))
		assert.Empty(t, pl.host.unread(t))
		nextAdded(t, events, pl.write(t, pl.host, "a moderator is never held"))
	})
}

func TestAHeldReplyStartsNoConversationAndTakesNoAnswersOrLikes(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th := newThread(t, s)
		const fields = "transcript conversations { totalCount nodes { participants { name } transcript replies { totalCount } } } liked: conversations(order: MOST_LIKED) { nodes { id } }"
		th.lily.do(t, "updatePlace", vars{"placeId": th.post, "requiresApproval": true})
		before, newcomer := s.guest().post(t, th.post, fields), s.member(t, "Newcomer")

		root, answer := newcomer.reply(t, th.post, "secret"), newcomer.answer(t, th.post, th.leaf, "secret")

		assert.JSONEq(t, before.Raw, s.guest().post(t, th.post, fields).Raw)
		assertNull(t, th.kay.read(t, "Conversation", newcomer.conversationOf(t, root), "root { body }"))
		for _, id := range []string{root, answer} {
			th.lily.refused(t, notFound, "addReply", vars{"postId": th.post, "replyToId": id, "body": "hello"})
			th.kay.refused(t, notFound, "setLiked", vars{"messageId": id, "liked": true})
			th.lily.do(t, "approveMessage", vars{"messageId": id})
		}
		after := s.guest().post(t, th.post, fields)
		assertList(t, after.Get("conversations.@dig:totalCount"), "3", "1", "1", "4")
		assert.Len(t, after.Get("liked.nodes").Array(), 3)
	})
}

func TestApprovalAddsAMessageAsTheNewestAndRemindsOnceHoweverOftenItIsApproved(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		tom, kay := s.member(t, "Tom"), s.member(t, "Kay")
		pl.set(t, vars{"requiresApproval": true})
		events := pl.watch(t, kay)
		held := pl.write(t, tom, "hello", kay)
		meanwhile, item := pl.write(t, pl.host, "meanwhile"), pl.host.reviewQueue(pl.id).ids(t)[0]
		assert.Equal(t, []string{meanwhile}, pl.messages(kay).ids(t))

		responses := together(t, times(6, func(i int) request {
			return pl.host.on(s.nodes[i%len(s.nodes)]).request("approveMessage", vars{"messageId": held}, "reviewItemId")
		}))

		assert.Equal(t, map[string]int{"": 6}, outcomes(responses))
		assert.ElementsMatch(t, []string{item, "", "", "", "", ""}, times(6, func(i int) string { return responses[i].Data.Get("*.reviewItemId").String() }))
		assert.Equal(t, []string{meanwhile, held}, pl.messages(kay).ids(t))
		assert.True(t, kay.createdAt(t, held).After(kay.createdAt(t, meanwhile)))
		assertJSONf(t, kay.read(t, pl.childType, held, "isHeld editedAt"), `{"isHeld": false, "editedAt": null}`)
		assert.Equal(t, counts{"MENTION": 1}, kay.unread(t))
		assert.Empty(t, pl.host.reviewQueue(pl.id).ids(t))
		nextAdded(t, events, meanwhile, held, pl.write(t, pl.host, "last"))
	})
}

func TestNoEditGetsPastApproval(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		tom := s.member(t, "Tom")
		earlier := pl.write(t, tom, "from before the rule")
		pl.set(t, vars{"requiresApproval": true})
		approved := pl.write(t, tom, "harmless")
		tom.edit(t, approved, "still held, so still his to change")
		pl.host.do(t, "approveMessage", vars{"messageId": approved})

		for _, id := range []string{earlier, approved} {
			tom.refused(t, forbidden, "editMessage", vars{"id": id, "body": "spam"})
		}
		pl.host.edit(t, pl.write(t, pl.host, "the host's"), "edited")
		pl.set(t, vars{"requiresApproval": false})
		tom.edit(t, approved, "edited")
	})
}

func TestAHostCannotClearTheReportsOfTheirOwnMessages(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom, moderator := s.member(t, "Lily"), s.member(t, "Tom"), s.moderator(t)
		post, room := lily.createPost(t, "spam"), lily.createRoom(t)
		for id, place := range map[string]string{post: post, lily.reply(t, post, "spam"): post, lily.comment(t, room, "spam"): room} {
			tom.do(t, "reportMessage", vars{"messageId": id, "reason": "spam"})

			lily.refused(t, forbidden, "approveMessage", vars{"messageId": id})

			assert.Len(t, moderator.reviewQueue(place).ids(t), 1)
			moderator.do(t, "approveMessage", vars{"messageId": id})
		}
	})
}

func TestErasingItsReporterLeavesAHeldMessageInTheQueue(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		tom, moderator := s.member(t, "Tom"), s.moderator(t)
		published := pl.write(t, tom, "published")
		pl.set(t, vars{"requiresApproval": true})
		held := pl.write(t, tom, "held")
		want := pl.host.reviewQueue(pl.id).ids(t)
		for _, id := range []string{published, held} {
			moderator.do(t, "reportMessage", vars{"messageId": id, "reason": "rude"})
		}

		moderator.erase(t, moderator)

		assert.Equal(t, want, pl.host.reviewQueue(pl.id).ids(t))
	})
}

func TestARejectedMessageLeavesTheQueueAndNobodyHearsOfIt(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		tom, kay := s.member(t, "Tom"), s.member(t, "Kay")
		pl.set(t, vars{"requiresApproval": true})
		events, held := pl.watch(t, kay), pl.write(t, tom, "spam", kay)
		item := pl.host.reviewQueue(pl.id).ids(t)[0]

		assertJSONf(t, pl.host.mutate(t, "deleteMessage", vars{"id": held}, "reviewItemId"), `{"reviewItemId": %q}`, item)

		pl.host.refused(t, notFound, "approveMessage", vars{"messageId": held})
		assert.Zero(t, pl.host.reviewQueue(pl.id).page(t, nil).Total)
		nextAdded(t, events, pl.write(t, pl.host, "the first event"))
		assert.Equal(t, 1, pl.messages(kay).page(t, nil).Total)
	})
}

func TestReportsQueueAMessageOnceWithEachUsersFirstReason(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		tom, kay := s.member(t, "Tom"), s.member(t, "Kay")
		rude, dull := pl.write(t, tom, "rude"), pl.write(t, tom, "dull")
		events := pl.watch(t, kay)
		queue := fmt.Sprintf("{ reviewQueue(placeId: %q) { totalCount nodes { message { body } reportCount reasons one: reasons(first: 1) } } }", pl.id)

		allTogether(t, times(4, func(int) request {
			return kay.request("reportMessage", vars{"messageId": rude, "reason": "first"}, "message { id }")
		}))
		kay.do(t, "reportMessage", vars{"messageId": dull, "reason": "yawn"})
		kay.do(t, "reportMessage", vars{"messageId": rude, "reason": "again"})
		s.member(t, "Ann").do(t, "reportMessage", vars{"messageId": rude, "reason": "second"})

		assertJSONf(t, pl.host.Must(t, queue, nil).Get("reviewQueue"), `{"totalCount": 2, "nodes": [
			{"message": {"body": "rude"}, "reportCount": 2, "reasons": ["first", "second"], "one": ["first"]},
			{"message": {"body": "dull"}, "reportCount": 1, "reasons": ["yawn"], "one": ["yawn"]}]}`)
		pl.host.do(t, "approveMessage", vars{"messageId": rude})
		assert.Equal(t, []string{rude, dull}, pl.messages(kay).ids(t), "approval only clears the reports")
		tom.delete(t, dull)
		next(t, events, "MessagesDeleted")
		assertJSONf(t, pl.host.Must(t, queue, nil).Get("reviewQueue"), `{"totalCount": 0, "nodes": []}`)
		kay.refused(t, notFound, "reportMessage", vars{"messageId": dull, "reason": "too late"})
	})
}

func TestTheSitesQueueHasEveryPlacesItemsOldestFirstAndNoDirectMessage(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		sc := newScene(t, s, s.member(t, "Lily"))
		for _, id := range []string{sc.post, sc.comment, sc.reply} {
			sc.other.do(t, "reportMessage", vars{"messageId": id, "reason": "dull"})
		}
		sc.author.do(t, "reportMessage", vars{"messageId": sc.direct, "reason": "rude"}) // listed only with includeDirect

		got := s.moderator(t).Must(t, "{ reviewQueue { nodes { message { id } } } }", nil)

		assertList(t, got.Get("@dig:id"), sc.held, sc.post, sc.comment, sc.reply)
		assert.Len(t, s.moderator(t).reviewQueue(sc.post).ids(t), 2)
		assert.Empty(t, sc.author.reviewQueue(sc.post).ids(t), "both are reports of her own messages")
	})
}
