package upgrade

import (
	"context"
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/e2e/chaos/history"
	"github.com/parley/parley/e2e/chaos/workload"
	"github.com/parley/parley/internal/testenv"
)

var (
	seed       = flag.Uint64("seed", 1, "the seed of the clients' choices")
	operations = flag.Int("operations", 200, "the number of operations at each stage of the upgrade")
)

// The chaos run's clients send each request, retry and resumed subscription to a random node, old or new.
func TestEveryPromiseHoldsThroughARollingUpgrade(t *testing.T) {
	t.Parallel()
	testenv.Binary(t) // any build comes before the clients start
	// The window is small so that walks cross from Redis to SQL.
	s := startReleased(t, 3, "PARLEY_CACHE_WINDOW=40")

	load, err := workload.Run(t.Context(), s.Site, *seed, func(ctx context.Context, load *workload.Workload) {
		work := func() { load.Await(ctx, load.Operations()+*operations) }
		// A node that never hears of its commits makes its clients retry, on any node, what is already stored.
		workWithRetriesFrom := func(node int) {
			s.Nodes[node].SQL.LoseCommitReplies(t)
			work()
			s.Nodes[node].SQL.Mend(t)
		}

		work()
		s.upgrade(t, 0)
		work()
		workWithRetriesFrom(0)
		require.NoError(t, load.Import(ctx, t.TempDir())) // by the first node's binary
		s.upgrade(t, 1)
		work()
		workWithRetriesFrom(2)
		s.upgrade(t, 2)
		work()
	})

	t.Log(load.Summary())
	require.NoError(t, err)
	assert.Empty(t, s.Deadlocks())
	assert.Empty(t, history.Smallest(load.History.Check()))
}
