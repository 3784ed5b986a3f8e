package chaos

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

func withAndWithoutPooler(t *testing.T, test func(t *testing.T, pooler bool)) {
	t.Helper()
	t.Parallel()
	t.Run("direct", func(t *testing.T) { test(t, false) })
	t.Run("behind a pooler", func(t *testing.T) { test(t, true) })
}

// A pooler keeps the nodes' connections open while the server behind it becomes a standby.
func TestNodesNeverUseADemotedServerAndFindThePromotedOne(t *testing.T) {
	withAndWithoutPooler(t, func(t *testing.T, pooler bool) {
		s := newSceneOn(t, rig.Layout{Stack: rig.Redis, Pooler: pooler, Standby: true}, 2)
		writer, reader := s.Nodes[0], s.Nodes[1]
		events, _ := s.listen(reader)

		s.Demote(t)

		for _, node := range s.Nodes {
			assert.Equal(t, "UNAVAILABLE", node.As("").Fail(t, roomPage, testclient.Vars{"room": s.room}).Code)
			assert.Equal(t, "UNAVAILABLE", node.As(s.host).Fail(t, addComment, s.comment("refused")).Code)
			assert.Equal(t, http.StatusServiceUnavailable, s.status(node, "/readyz"))
		}

		s.Promote(t)

		s.say(writer, "after")
		assert.Equal(t, []string{"hello", "after"}, s.bodies(reader))
		s.expect(events, "after")
		assert.Equal(t, http.StatusOK, s.status(reader, "/readyz"))
	})
}

func TestPostgresEndsTheStatementsAndTransactionsOfAFrozenNode(t *testing.T) {
	withAndWithoutPooler(t, func(t *testing.T, pooler bool) {
		s := newSceneOn(t, rig.Layout{Stack: rig.Redis, Pooler: pooler}, 1)
		s.say(s.Nodes[0], "hello")
		node := s.AddNode(t, testenv.Binary(t))
		freezeHoldingTheRoom := func() (release func()) {
			release = s.Lock(t, "LOCK TABLE messages IN SHARE MODE")
			rig.Eventually(t, "the node halts in a write", func() bool {
				s.inBackground(node.As(s.host), addComment, s.comment("lost"))
				return s.Halted(t) > 0
			})
			node.Freeze()
			return release
		}

		release := freezeHoldingTheRoom()
		rig.Eventually(t, "the statement times out", func() bool { return s.Halted(t) == 0 })
		node.Kill()
		release()

		require.NoError(t, node.Restart())
		freezeHoldingTheRoom()()
		s.say(s.Nodes[0], "once the idle transaction has timed out")
		node.Kill()
	})
}
