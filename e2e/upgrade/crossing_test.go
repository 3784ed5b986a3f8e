package upgrade

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

var (
	lily = testenv.Token(testenv.User{Subject: "lily"})
	tom  = testenv.Token(testenv.User{Subject: "tom"})
)

// What the random run crosses only by chance, this crosses for certain, in both directions.
func TestKeysCursorsAndCachesCrossBetweenVersions(t *testing.T) {
	t.Parallel()
	s := startReleased(t, 2, "PARLEY_REQUEST_TIMEOUT="+testclient.Patience.String())
	upgraded, old := s.Nodes[0], s.Nodes[1]
	beforeMigration := write(t, old)
	s.upgrade(t, 0)

	t.Run("from before the migration", func(t *testing.T) { beforeMigration.continueOn(t, upgraded) })
	t.Run("from old to new", func(t *testing.T) { write(t, old).continueOn(t, upgraded) })
	t.Run("from new to old", func(t *testing.T) { write(t, upgraded).continueOn(t, old) })
}

// A visit is one of each write that takes an idempotency key, at one node.
type visit struct {
	node    *rig.Node
	answers map[string]string // by mutation
	ids     testclient.Vars
	start   gjson.Result // the page before any message
}

const (
	message = `id author { id name } body createdAt editedAt isDeleted`
	page    = `query ($post: ID!, $room: ID!, $afterReply: String, $afterComment: String) {
		post(id: $post) { likeCount viewerHasLiked conversations { edges { cursor node { id } } }
			replies(after: $afterReply) { totalCount eventCursor edges { cursor node { ` + message + ` mentions { id } likeCount } } } }
		room(id: $room) { comments(after: $afterComment) { totalCount eventCursor edges { cursor node { ` + message + ` mentions { id } } } } }
		viewer { reminders { kind count } chats { edges { cursor node { unreadCount messages { nodes { ` + message + ` } } } } }
			notifications { eventCursor edges { cursor node { id kind isRead } } } } }`
	events = `subscription ($after: String) { %s after: $after) { __typename cursor
		... on ReplyAdded { edge { cursor node { id body } } } ... on CommentAdded { edge { cursor node { id body } } }
		... on DirectMessageAdded { edge { cursor node { id body } } } ... on NotificationAdded { edge { cursor node { id } } } } }`
)

func write(t *testing.T, node *rig.Node) visit {
	t.Helper()
	v := visit{node: node, answers: map[string]string{}}
	mutate := func(name, made, input string, args ...any) string {
		document := fmt.Sprintf(`mutation { %s(input: {idempotencyKey: %q, %s}) { %s { id } } }`, name, rand.Text(), fmt.Sprintf(input, args...), made)
		data := node.As(lily).Must(t, document, nil)
		v.answers[document] = data.Raw
		return data.Get("*.*.id").Str
	}
	tomsID := node.As(tom).Must(t, `{ viewer { user { id } } }`, nil).Get("viewer.user.id").Str
	post, room := mutate("createPost", "post", `body: "post"`), mutate("createRoom", "room", `title: "room"`)
	v.ids = testclient.Vars{"post": post, "room": room}
	v.start = node.As(tom).Must(t, page, v.ids)

	reply := mutate("addReply", "reply", `postId: %q, body: "first"`, post)
	mutate("addReply", "reply", `postId: %q, replyToId: %q, body: "second", mentionIds: [%q]`, post, reply, tomsID)
	mutate("addComment", "comment", `roomId: %q, body: "first"`, room)
	mutate("addComment", "comment", `roomId: %q, body: "second", mentionIds: [%q]`, room, tomsID)
	mutate("sendDirectMessage", "message", `toUserId: %q, body: "direct"`, tomsID)
	node.As(tom).Must(t, `mutation ($post: ID!) { setLiked(input: {messageId: $post, liked: true}) { __typename } }`, v.ids)
	return v
}

// continueOn requires another node to answer the visit's retries and cursors as its own node does.
func (v visit) continueOn(t *testing.T, other *rig.Node) {
	t.Helper()
	written := v.node.As(tom).Must(t, page, v.ids)
	for document, answer := range v.answers {
		assert.Equal(t, answer, other.As(lily).Must(t, document, nil).Raw, document)
	}
	assert.Equal(t, written.Raw, other.As(tom).Must(t, page, v.ids).Raw)

	second := testclient.Vars{
		"post": v.ids["post"], "room": v.ids["room"],
		"afterReply": written.Get("post.replies.edges.0.cursor").Str, "afterComment": written.Get("room.comments.edges.0.cursor").Str,
	}
	rest := other.As(tom).Must(t, page, second)
	require.Len(t, rest.Get("post.replies.edges").Array(), 1)
	assert.Equal(t, v.node.As(tom).Must(t, page, second).Raw, rest.Raw)

	for stream, list := range map[string]string{
		fmt.Sprintf("postEvents(postId: %q,", v.ids["post"]): "post.replies",
		fmt.Sprintf("roomEvents(roomId: %q,", v.ids["room"]): "room.comments",
		"viewerEvents(": "viewer.notifications",
	} {
		document, after := fmt.Sprintf(events, stream), testclient.Vars{"after": v.start.Get(list + ".eventCursor").Str}
		here, there := v.node.As(tom).Subscribe(t, document, after), other.As(tom).Subscribe(t, document, after)
		for cursor := ""; cursor < written.Get(list+".eventCursor").Str; {
			event := here.Next(t)
			assert.Equal(t, event.Raw, there.Next(t).Raw)
			cursor = event.Get("cursor").Str
		}
	}
}
