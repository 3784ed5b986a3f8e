package chaos

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

const (
	addComment = `mutation ($input: AddCommentInput!) { addComment(input: $input) { comment { id } } }`
	roomPage   = `query ($room: ID!, $first: Int = 100, $after: String) { room(id: $room) {
		comments(first: $first, after: $after, order: OLDEST_FIRST) { nodes { body } totalCount eventCursor pageInfo { endCursor } } } }`
	roomEvents = `subscription ($room: ID!, $after: String) { roomEvents(roomId: $room, after: $after) {
		cursor ... on CommentAdded { edge { node { body } } } ... on MessagesDeleted { ids } } }`

	// patient lets a request wait at a lock for as long as a busy machine takes to reach the test's next step.
	patient = "PARLEY_REQUEST_TIMEOUT=40s"
)

// scene is a site with one room, for the tests that stage one fault at one moment.
type scene struct {
	*rig.Site
	t          *testing.T
	host, room string
}

func newScene(t *testing.T, stack rig.Stack, nodes int, settings ...string) scene {
	t.Helper()
	return newSceneOn(t, rig.Layout{Stack: stack}, nodes, settings...)
}

func newSceneOn(t *testing.T, layout rig.Layout, nodes int, settings ...string) scene {
	t.Helper()
	t.Parallel()
	s := scene{t: t, host: testenv.Token(testenv.User{Subject: "host", Role: "admin"})}
	s.Site = layout.Start(t, slices.Repeat([]string{testenv.Binary(t)}, nodes), append([]string{patient}, settings...)...)
	return s.inNewRoom()
}

func (s scene) inNewRoom() scene {
	s.t.Helper()
	s.room = s.Nodes[0].As(s.host).Must(s.t, `mutation { createRoom(input: {title: "Lobby"}) { room { id } } }`, nil).Get("*.room.id").Str
	return s
}

func (s scene) signIn(subject string) (token, id string) {
	s.t.Helper()
	token = testenv.Token(testenv.User{Subject: subject})
	return token, s.Nodes[0].As(token).Must(s.t, `{ viewer { user { id } } }`, nil).Get("viewer.user.id").Str
}

// comment is addComment's variables. The body is also the idempotency key, so the same body again is a retry.
func (s scene) comment(body string, mentionIDs ...string) testclient.Vars {
	return testclient.Vars{"input": testclient.Vars{"roomId": s.room, "body": body, "idempotencyKey": body, "mentionIds": mentionIDs}}
}

func (s scene) say(node *rig.Node, body string, mentionIDs ...string) (id string) {
	s.t.Helper()
	return node.As(s.host).Must(s.t, addComment, s.comment(body, mentionIDs...)).Get("*.comment.id").Str
}

func (s scene) page(node *rig.Node) gjson.Result {
	s.t.Helper()
	return node.As("").Must(s.t, roomPage, testclient.Vars{"room": s.room}).Get("room.comments")
}

func (s scene) bodies(node *rig.Node) []string {
	s.t.Helper()
	return testclient.Strings(s.page(node).Get("nodes.#.body"))
}

func (s scene) head(node *rig.Node) string {
	s.t.Helper()
	return s.page(node).Get("eventCursor").Str
}

func (s scene) resume(node *rig.Node, after string) *testclient.Subscription {
	s.t.Helper()
	return node.As("").Subscribe(s.t, roomEvents, testclient.Vars{"room": s.room, "after": after})
}

// listen returns a subscription that is known to be running, having heard one comment.
func (s scene) listen(node *rig.Node) (_ *testclient.Subscription, cursor string) {
	s.t.Helper()
	events := s.resume(node, s.head(node))
	s.say(node, "hello")
	return events, s.expect(events, "hello")
}

func (s scene) expect(events *testclient.Subscription, body string) (cursor string) {
	s.t.Helper()
	event := events.Next(s.t)
	require.Equal(s.t, body, event.Get("edge.node.body").Str)
	return event.Get("cursor").Str
}

// inBackground sends a request that the test is about to hold up. Without an answer, the response is the zero one.
func (s scene) inBackground(client testclient.Client, document string, vars testclient.Vars) <-chan testclient.Response {
	answer := make(chan testclient.Response, 1)
	go func() {
		res, _ := client.Do(s.t.Context(), document, vars)
		answer <- res
	}()
	return answer
}

// atBest requires one of several measurements to be within a limit. A busy machine only ever adds to them, so
// this cannot be failed by a passing load, while a server that is over the limit by itself is over it each time.
func atBest[T time.Duration | float64](t *testing.T, limit T, what string, measure func(trial int) T) {
	t.Helper()
	const trials = 6
	var results []T
	for trial := range trials {
		if results = append(results, measure(trial)); results[trial] <= limit {
			t.Logf("%s: %v", what, results)
			return
		}
	}
	require.Failf(t, "over the limit", "%s: %v, and the limit is %v", what, results, limit)
}
