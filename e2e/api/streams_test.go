package api

import (
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
)

const (
	anyEvent = `{
		__typename cursor
		... on CommentAdded { edge { cursor node { id body } } }
		... on ReplyAdded { edge { cursor node { id body } } conversationEdge { cursor node { id } } }
		... on DirectMessageAdded { edge { cursor node { id body } } chatEdge { node { id with { id } } } }
		... on NotificationAdded { edge { cursor node { id kind message { id body } } } }
		... on MessageUpdated { message { id body } }
		... on MessagesDeleted { ids conversationIds }
		... on NotificationsRead { kind through readIds: ids chat { id } }
		... on NotificationsRemoved { ids }
		... on PlaceUpdated { place { id } }
	}`
	roomEvents = `subscription($id: ID!, $after: String) { roomEvents(roomId: $id, after: $after) ` + anyEvent + `}`
	postEvents = `subscription($id: ID!, $conversation: ID, $after: String) {
		postEvents(postId: $id, conversationId: $conversation, after: $after) ` + anyEvent + `}`
	viewerEvents = `subscription($chat: ID, $after: String) { viewerEvents(chatId: $chat, after: $after) ` + anyEvent + `}`
	viewerCount  = `subscription($id: ID!) { roomViewerCount(roomId: $id) }`
	reminderFeed = `subscription { reminders { kind count } }`
)

func (p person) roomCursor(t testclient.T, room string) string {
	t.Helper()
	return p.room(t, room, "comments(first: 0) { eventCursor }").Get("comments.eventCursor").String()
}

func (p person) postCursor(t testclient.T, post string) string {
	t.Helper()
	return p.post(t, post, "replies(first: 0) { eventCursor }").Get("replies.eventCursor").String()
}

func (p person) viewerCursor(t testclient.T) string {
	t.Helper()
	return p.viewer(t, "notifications(first: 0) { eventCursor }").Get("notifications.eventCursor").String()
}

// Each of these subscribes to every event from now on.

func (p person) watchRoom(t testclient.T, room string) *testclient.Subscription {
	t.Helper()
	return p.Subscribe(t, roomEvents, vars{"id": room, "after": p.roomCursor(t, room)})
}

func (p person) watchPost(t testclient.T, post string) *testclient.Subscription {
	t.Helper()
	return p.Subscribe(t, postEvents, vars{"id": post, "after": p.postCursor(t, post)})
}

func (p person) watchInbox(t testclient.T) *testclient.Subscription {
	t.Helper()
	return p.Subscribe(t, viewerEvents, vars{"after": p.viewerCursor(t)})
}

// next waits for an event, which must be of a type.
func next(t testclient.T, events *testclient.Subscription, typeName string) gjson.Result {
	t.Helper()
	event := events.Next(t)
	require.Equal(t, typeName, event.Get("__typename").String(), event.Raw)
	return event
}

// nextAdded waits for events that add these messages, in order, with nothing between them.
// A test shows that nothing else happened by writing one more message and expecting it next.
func nextAdded(t testclient.T, events *testclient.Subscription, ids ...string) (cursor string) {
	t.Helper()
	for _, id := range ids {
		event := events.Next(t)
		require.Equal(t, id, event.Get("edge.node.id").String(), event.Raw)
		cursor = event.Get("cursor").String()
	}
	return cursor
}

func (p person) viewersOf(t testclient.T, room string) func() int64 {
	return func() int64 {
		t.Helper()
		return p.room(t, room, "viewerCount").Get("viewerCount").Int()
	}
}
