package chaos

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

func TestRequestsFailInTimeWithoutSQLAndThenRecover(t *testing.T) {
	// The margin is less than the second by which a stalled connection outlives its request.
	const deadline, margin = time.Second, 500 * time.Millisecond
	for name, fail := range map[string]func(scene, *rig.Node) (mend func()){
		"killed": func(s scene, _ *rig.Node) func() {
			s.Postgres.Kill()
			return func() { require.NoError(s.t, s.Postgres.Restart()) }
		},
		"stalled": func(s scene, node *rig.Node) func() {
			node.SQL.Stall(s.t)
			return func() { node.SQL.Mend(s.t) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, rig.Redis, 1)
			node := s.AddNode(t, testenv.Binary(t), "PARLEY_REQUEST_TIMEOUT="+deadline.String())
			events := s.listenThroughTimeouts(node)
			mend := fail(s, node)

			newcomer := testenv.Token(testenv.User{Subject: "newcomer"})
			atBest(t, deadline+margin, "the slowest refusal", func(int) time.Duration {
				start := time.Now()
				for request, answer := range map[string]<-chan testclient.Response{
					"a page":    s.inBackground(node.As(""), roomPage, testclient.Vars{"room": s.room}),
					"a write":   s.inBackground(node.As(s.host), addComment, s.comment("retried")),
					"a sign-in": s.inBackground(node.As(newcomer), `{ viewer { id } }`, nil),
				} {
					assert.Equal(t, "UNAVAILABLE", (<-answer).Code(), request)
				}
				return time.Since(start)
			})
			assert.Equal(t, "UNAVAILABLE", s.resume(node, "").Failure(t).Code, "a new subscription")
			assert.Equal(t, http.StatusServiceUnavailable, s.status(node, "/readyz"))
			assert.Equal(t, http.StatusOK, s.status(node, "/healthz"))

			mend()
			rig.Eventually(t, "a write succeeds", func() bool { return node.As(s.host).Send(t, addComment, s.comment("retried")).Err() == nil })
			s.expect(events, "retried")
			rig.Eventually(t, "the node is ready", func() bool { return s.status(node, "/readyz") == http.StatusOK })
			assert.Equal(t, 2, s.Count(t, "messages"))
		})
	}
}

// listenThroughTimeouts is listen for a node whose deadline is so short that a busy machine may miss it.
func (s scene) listenThroughTimeouts(node *rig.Node) (events *testclient.Subscription) {
	s.t.Helper()
	origin := s.head(s.Nodes[0])
	s.say(s.Nodes[0], "hello")
	rig.Eventually(s.t, "a subscription starts", func() bool {
		events = s.resume(node, origin)
		return events.Result(s.t).Err() == nil
	})
	return events
}

func (s scene) status(node *rig.Node, path string) int {
	s.t.Helper()
	status, _, err := node.As("").Get(s.t.Context(), path)
	require.NoError(s.t, err)
	return status
}

func TestRetryAfterALostCommitReplyWritesOnce(t *testing.T) {
	s := newScene(t, rig.Redis, 2)
	unlucky, other := s.Nodes[0], s.Nodes[1]
	events, _ := s.listen(other)
	member, memberID := s.signIn("member")

	unlucky.SQL.LoseCommitReplies(t)
	assert.Equal(t, "UNAVAILABLE", unlucky.As(s.host).Fail(t, addComment, s.comment("once", memberID)).Code)
	assert.Equal(t, []string{"hello", "once"}, s.bodies(other), "the commit went through")

	assert.Equal(t, s.say(other, "once", memberID), s.say(unlucky, "once", memberID))
	s.say(other, "next")
	s.expect(events, "once")
	s.expect(events, "next")
	assert.Equal(t, 1, s.mentions(member))
}

func (s scene) mentions(token string) int {
	s.t.Helper()
	return int(s.Nodes[0].As(token).Must(s.t, `{ viewer { reminders { kind count } } }`, nil).Get(`viewer.reminders.#(kind=="MENTION").count`).Int())
}

func TestMentionsInOppositeOrdersDoNotDeadlock(t *testing.T) {
	const users, comments = 8, 60
	s := newScene(t, rig.Redis, 2)
	tokens, ids := make([]string, users), make([]string, users)
	for i := range users {
		tokens[i], ids[i] = s.signIn(fmt.Sprint("member", i))
	}
	var writers sync.WaitGroup
	for _, node := range s.Nodes {
		room, order := s.inNewRoom(), slices.Clone(ids)
		slices.Reverse(ids)
		writers.Go(func() {
			for i := range comments {
				res, err := node.As(s.host).Do(t.Context(), addComment, room.comment(fmt.Sprint(node.Name, i), order...))
				assert.NoError(t, errors.Join(err, res.Err()))
			}
		})
	}
	writers.Wait()
	assert.Empty(t, s.Deadlocks())
	for _, token := range tokens {
		assert.Equal(t, comments*len(s.Nodes), s.mentions(token))
	}
}
