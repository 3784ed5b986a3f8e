package chaos

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/e2e/chaos/rig"
)

func TestNodeKilledBetweenCommitAndPublish(t *testing.T) {
	s := newScene(t, rig.Redis, 2)
	doomed, survivor := s.Nodes[0], s.Nodes[1]
	events, _ := s.listen(survivor)
	s.awaitCachedPage(survivor)
	s.head(doomed)

	doomed.SQL.WithholdCommitReplies(t)
	answer := s.inBackground(doomed.As(s.host), addComment, s.comment("unannounced"))
	rig.Eventually(t, "the comment is committed", func() bool { return s.Count(t, "messages") == 2 })
	doomed.Kill()
	assert.Zero(t, (<-answer).Status, "the writer had no answer")

	// No later write reveals it, and no read until the event has come.
	s.expect(events, "unannounced")
	assert.Equal(t, []string{"hello", "unannounced"}, s.bodies(survivor))

	s.say(survivor, "unannounced")
	s.say(survivor, "next")
	s.expect(events, "next")
}

func TestSIGTERMFinishesRequestsAndSendsSubscribersElsewhere(t *testing.T) {
	const serviceRestart = 1012
	s := newScene(t, rig.Redis, 2)
	leaving, staying := s.Nodes[0], s.Nodes[1]
	events, cursor := s.listen(leaving)

	release := s.Lock(t, "SELECT FROM places FOR UPDATE")
	answer := s.inBackground(leaving.As(s.host), addComment, s.comment("in flight"))
	s.AwaitHalt(t)
	stopped := make(chan error, 1)
	go func() { stopped <- leaving.StopWith(syscall.SIGTERM) }()
	assert.Equal(t, serviceRestart, events.Socket.CloseCode(t))
	release()

	assert.NotEmpty(t, (<-answer).Data.Get("addComment.comment.id").Str)
	require.NoError(t, <-stopped)
	s.expect(s.resume(staying, cursor), "in flight")
}
