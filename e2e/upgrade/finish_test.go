package upgrade

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/alecthomas/assert/v2"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

func TestWhatAnOldNodeWouldMishandleWaitsForFinishUpgrade(t *testing.T) {
	t.Parallel()
	s := startReleased(t, 2, "PARLEY_REQUEST_TIMEOUT="+testclient.Patience.String())
	before := write(t, s.Nodes[1])
	s.upgrade(t, 0)
	write(t, s.Nodes[1])
	admin := s.Nodes[0].As(testenv.Token(testenv.User{Subject: "admin", Role: "admin"}))
	user := admin.Must(t, `{ user(subject: "tom") { id } }`, nil).Get("user.id").Str
	names := map[string]string{"post": fmt.Sprint(before.ids["post"]), "room": fmt.Sprint(before.ids["room"]), "user": user}
	names["comment"] = admin.Must(t, "query($id: ID) { room(id: $id) { comments { nodes { id } } } }", testclient.Vars{"id": names["room"]}).Get("room.comments.nodes.0.id").Str
	features := []string{
		`{ changes { __typename } }`,
		`{ search(text: "first") { __typename } }`,
		`mutation { addComment(input: {roomId: $room, body: "x", data: 1}) { __typename } }`,
		`mutation { addComment(input: {roomId: $room, body: "x", trustedData: 1}) { __typename } }`,
		`mutation { addComment(input: {roomId: $room, body: "x", format: MARKDOWN}) { __typename } }`,
		`mutation { updatePlace(input: {placeId: $room, data: 1}) { __typename } }`,
		`mutation { upsertUsers(input: {users: [{subject: "tom", data: 1}]}) { __typename } }`,
		`mutation { sendNotice(input: {toUserIds: [$user], topic: "x"}) { __typename } }`,
		`mutation { createSpace(input: {key: "x", name: "x"}) { __typename } }`,
		`mutation { setRules(input: {maxLinks: 1}) { __typename } }`,
		`{ moderationLog { __typename } }`,
		`mutation { setReaction(input: {messageId: $post, emoji: "👍", reacted: true}) { __typename } }`,
		`mutation { sendSignal(input: {placeId: $room, kind: "x"}) { __typename } }`,
		`mutation { addComment(input: {roomId: $room, body: "x", replyToId: $comment}) { __typename } }`,
		`mutation { deleteRoom(input: {roomId: $room}) { __typename } }`,
		`mutation { movePost(input: {postId: $post, key: "moved"}) { __typename } }`,
	}
	for i := range features {
		features[i] = os.Expand(features[i], func(name string) string { return strconv.Quote(names[name]) })
		assert.Contains(t, admin.Fail(t, features[i], nil).Message, "parley finish-upgrade", features[i])
	}

	s.upgrade(t, 1)
	for range 2 {
		require.NoError(t, s.Command(t.Context(), "finish-upgrade"))
	}
	for _, feature := range features {
		admin.Must(t, feature, nil)
	}
	rig.Eventually(t, "what the release stored is found", func() bool {
		found := admin.Must(t, `{ search(text: "first") { nodes { id } } users(namePrefix: "lil") { id } }`, nil)
		return found.Get("search.nodes.#").Int() == 2 && found.Get("users.#").Int() == 1
	})
}
