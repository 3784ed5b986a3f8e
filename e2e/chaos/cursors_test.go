package chaos

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

func TestQuietRoomResumesAfterPruning(t *testing.T) {
	s := newScene(t, rig.Redis, 1)
	node := s.Nodes[0]
	old := s.head(node)
	first := s.say(node, "hello")
	current := s.head(node)

	pruner := s.AddNode(t, testenv.Binary(t), "PARLEY_EVENT_RETENTION=200ms")
	rig.Eventually(t, "events and idempotency keys are pruned", func() bool { return s.Count(t, "events")+s.Count(t, "receipts") == 0 })
	require.NoError(t, pruner.Stop())

	assert.Equal(t, "CURSOR_EXPIRED", s.resume(node, old).Failure(t).Code)
	events := s.resume(node, current)
	assert.NotEqual(t, first, s.say(node, "hello"), "a pruned key is a new one")
	s.expect(events, "hello")
	assert.Equal(t, "CURSOR_EXPIRED", s.resume(node, old).Failure(t).Code, "a later event does not hide the gap")
}

// The restored room gets as many events as it lost, so that only the epoch tells the two histories apart.
func TestRestoreFromAnOlderDump(t *testing.T) {
	s := newScene(t, rig.Redis, 2)
	writer, reader := s.Nodes[0], s.Nodes[1]
	s.say(writer, "kept")
	pageCursor := s.page(reader).Get("pageInfo.endCursor").Str
	restore := s.Dump(t)
	s.say(writer, "undone")
	s.awaitCachedPage(reader)
	eventCursor := s.head(reader)

	for _, node := range s.Nodes {
		require.NoError(t, node.Stop())
	}
	restore()
	require.NoError(t, s.Command(t.Context(), "new-epoch"))
	for _, node := range s.Nodes {
		require.NoError(t, node.Restart())
	}

	s.awaitCachedPage(reader)
	assert.Equal(t, []string{"kept"}, s.bodies(reader))
	events := s.resume(reader, s.head(reader))
	s.say(writer, "written since")
	s.expect(events, "written since")
	assert.Equal(t, "CURSOR_EXPIRED", s.resume(reader, eventCursor).Failure(t).Code)
	rest := reader.As("").Must(t, roomPage, testclient.Vars{"room": s.room, "after": pageCursor})
	assert.Equal(t, []string{"written since"}, testclient.Strings(rest.Get("room.comments.nodes.#.body")))
}

// This is a failover to a replica that had fallen behind: commits vanish under nodes that keep running.
func TestNewEpochReachesRunningNodes(t *testing.T) {
	s := newScene(t, rig.Redis, 1)
	node := s.Nodes[0]
	restore := s.Dump(t)
	events, _ := s.listen(node)
	s.awaitCachedPage(node)

	node.SQL.Cut()
	restore()
	require.NoError(t, s.Command(t.Context(), "new-epoch"))
	node.SQL.Mend(t)

	assert.Equal(t, "CURSOR_EXPIRED", events.Failure(t).Code)
	assert.Empty(t, s.bodies(node))
	events = s.resume(node, s.head(node))
	s.say(node, "written since")
	s.expect(events, "written since")
}
