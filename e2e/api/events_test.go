package api

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARoomsSubscribersSeeCommentsAddedEditedAndDeleted(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, guest := s.member(t, "Lily"), s.guest()
		room := lily.createRoom(t)
		events := guest.watchRoom(t, room)

		lily.comment(t, lily.createRoom(t), "in another room")
		edge := lily.mutate(t, "addComment", vars{"roomId": room, "body": "eth"}, "edge { cursor node { id body } }").Get("edge")
		id := edge.Get("node.id").String()
		assert.JSONEq(t, edge.Raw, next(t, events, "CommentAdded").Get("edge").Raw)

		lily.edit(t, id, "the")
		assertJSONf(t, next(t, events, "MessageUpdated").Get("message"), `{"id": %q, "body": "the"}`, id)

		lily.delete(t, id)
		lily.delete(t, id)
		assertJSONf(t, next(t, events, "MessagesDeleted").Get("[ids,conversationIds]"), `[[%q], []]`, id)
		nextAdded(t, events, lily.comment(t, room, "nothing came between"))
	})
}

func TestAPostsSubscribersSeeConversationsStartAndEnd(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, guest := s.member(t, "Lily"), s.guest()
		post := lily.createPost(t, "post")
		events := guest.watchPost(t, post)

		root := lily.reply(t, post, "root")
		child := lily.answer(t, post, root, "child")
		listed := guest.post(t, post, "conversations { edges { cursor node { id } } }").Get("conversations.edges.0")
		assert.JSONEq(t, listed.Raw, next(t, events, "ReplyAdded").Get("conversationEdge").Raw)
		assertJSONf(t, next(t, events, "ReplyAdded").Get("[edge.node.id,conversationEdge]"), `[%q, null]`, child)

		lily.delete(t, root)
		assertList(t, next(t, events, "MessagesDeleted").Get("conversationIds"))
		lily.delete(t, child)
		assertList(t, next(t, events, "MessagesDeleted").Get("conversationIds"), listed.Get("node.id").String())

		lily.edit(t, post, "edited")
		assertJSONf(t, next(t, events, "MessageUpdated").Get("message"), `{"id": %q, "body": "edited"}`, post)
		lily.delete(t, post)
		assertList(t, next(t, events, "MessagesDeleted").Get("ids"), post)
	})
}

func TestADeletionEventShowsTheMessagesAsTheyAreNow(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, guest := s.member(t, "Lily"), s.guest()
		room := lily.createRoom(t)
		id := lily.comment(t, room, "regret")
		events := guest.Subscribe(t, `subscription($id: ID!, $after: String) { roomEvents(roomId: $id, after: $after) {
			... on MessagesDeleted { messages { id body isDeleted author { id } } }
		} }`, vars{"id": room, "after": guest.roomCursor(t, room)})

		lily.delete(t, id)

		assertJSONf(t, events.Next(t).Get("messages"), `[{"id": %q, "body": "", "isDeleted": true, "author": null}]`, id)
	})
}

func TestAConversationIDNarrowsAPostsEvents(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th, guest := newThread(t, s), s.guest()
		all := guest.watchPost(t, th.post)
		narrow := guest.Subscribe(t, postEvents, vars{"id": th.post, "conversation": th.conversation, "after": guest.postCursor(t, th.post)})

		outside := th.tom.answer(t, th.post, th.second, "outside")
		inside := th.tom.answer(t, th.post, th.leaf, "inside")
		nextAdded(t, all, outside, inside)
		nextAdded(t, narrow, inside)

		for _, id := range []string{outside, inside} {
			th.tom.edit(t, id, "edited")
			th.tom.delete(t, id)
		}
		assert.Equal(t, inside, next(t, narrow, "MessageUpdated").Get("message.id").String())
		assertList(t, next(t, narrow, "MessagesDeleted").Get("ids"), inside)
	})
}

func TestViewerEventsFollowANotificationFromAddedToRemoved(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		events := lily.watchInbox(t)

		reply := tom.reply(t, lily.createPost(t, "post"), "hello")
		added := next(t, events, "NotificationAdded").Get("edge")
		id := added.Get("node.id").String()
		listed := lily.viewer(t, "notifications { edges { cursor node { id kind message { id body } } } }")
		assertJSONf(t, listed.Get("notifications.edges"), "[%s]", added.Raw)

		lily.do(t, "markRemindersRead", vars{"kind": "COMMENT", "through": id})
		assertJSONf(t, next(t, events, "NotificationsRead").Get("[kind,through,readIds,chat]"), `["COMMENT", %q, null, null]`, id)
		tom.delete(t, reply)
		assertList(t, next(t, events, "NotificationsRemoved").Get("ids"), id)

		post := tom.createPost(t, "hello", lily)
		id = next(t, events, "NotificationAdded").Get("edge.node.id").String()
		lily.do(t, "markRemindersRead", vars{"ids": []string{id}})
		assertList(t, next(t, events, "NotificationsRead").Get("readIds"), id)
		tom.do(t, "editMessage", vars{"id": post, "body": "hello", "mentionIds": idsOf()})
		assertList(t, next(t, events, "NotificationsRemoved").Get("ids"), id)
	})
}

func TestBothUsersOfAChatSeeItsMessagesInEveryTab(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		sent, received := tom.watchInbox(t), lily.watchInbox(t)

		id := tom.message(t, lily, "hello")
		assertList(t, next(t, sent, "DirectMessageAdded").Get("[edge.node.id,chatEdge.node.with.id]"), id, lily.id)
		assertList(t, next(t, received, "DirectMessageAdded").Get("[edge.node.id,chatEdge.node.with.id]"), id, tom.id)
		assertList(t, next(t, received, "NotificationAdded").Get("edge.node.[kind,message.id]"), "MESSAGE", id)

		lily.do(t, "markChatRead", vars{"chatId": lily.chatWith(t, tom)})
		assert.Equal(t, lily.chatWith(t, tom), next(t, received, "NotificationsRead").Get("chat.id").String())

		tom.edit(t, id, "edited")
		assert.Equal(t, "edited", next(t, sent, "MessageUpdated").Get("message.body").String())
		assert.Equal(t, "edited", next(t, received, "MessageUpdated").Get("message.body").String())
		tom.delete(t, id)
		assertList(t, next(t, sent, "MessagesDeleted").Get("ids"), id)
		assert.ElementsMatch(t, []string{"MessagesDeleted", "NotificationsRemoved"},
			times(2, func(int) string { return received.Next(t).Get("__typename").String() }))
	})
}

func TestAChatIDNarrowsTheViewersEvents(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom, kay := s.member(t, "Lily"), s.member(t, "Tom"), s.member(t, "Kay")
		tom.message(t, lily, "hello")
		chat := lily.chatWith(t, tom)
		cursor := lily.read(t, "Chat", chat, "messages { eventCursor }").Get("messages.eventCursor").String()
		events := lily.Subscribe(t, viewerEvents, vars{"chat": chat, "after": cursor})

		kay.delete(t, kay.message(t, lily, "another chat"))
		tom.createPost(t, "no chat at all", lily)

		nextAdded(t, events, tom.message(t, lily, "this chat"))
	})
}

func TestOneChatsEventsTellOfEveryMarkingThatCanLowerItsCount(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		tom.message(t, lily, "hello")
		events := lily.Subscribe(t, viewerEvents, vars{"chat": lily.chatWith(t, tom), "after": lily.viewerCursor(t)})

		for _, marking := range []vars{{"ids": lily.viewerList("notifications").ids(t)}, {"kind": "MESSAGE"}, {}} {
			tom.createPost(t, "no chat at all", lily)
			lily.do(t, "markRemindersRead", vars{"kind": "MENTION"})
			nextAdded(t, events, tom.message(t, lily, "unread"))
			next(t, events, "NotificationAdded")

			lily.do(t, "markRemindersRead", marking)

			next(t, events, "NotificationsRead")
		}
	})
}

func TestSimultaneousCommentsArriveOnceEachInTheOrderOfTheList(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		people := s.members(t, 4)
		room := people[0].createRoom(t)
		here, there := people[0].watchRoom(t, room), people[1].watchRoom(t, room)

		written := allTogether(t, times(60, func(i int) request {
			return people[i%4].request("addComment", vars{"roomId": room, "body": fmt.Sprint(i)}, "comment { id }")
		}))

		listed := s.guest().roomComments(room, "OLDEST_FIRST").ids(t)
		assert.ElementsMatch(t, written, listed)
		listed = append(listed, people[0].comment(t, room, "last"))
		nextAdded(t, here, listed...)
		assert.IsIncreasing(t, times(len(listed), func(i int) string { return nextAdded(t, there, listed[i]) }), "cursors sort as strings")
	})
}

func TestEachEventLoadsItsRelationsAfresh(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, guest := s.member(t, "Lily"), s.guest()
		post := lily.createPost(t, "0")
		events := guest.Subscribe(t, `subscription($id: ID!, $after: String) { postEvents(postId: $id, after: $after) {
			... on ReplyAdded { edge { node { post { replies { totalCount } } } } }
		} }`, vars{"id": post, "after": guest.postCursor(t, post)})

		for count := 1; count <= 3; count++ {
			lily.reply(t, post, "reply")
			assert.EqualValues(t, count, events.Next(t).Get("edge.node.post.replies.totalCount").Int())
		}
	})
}
