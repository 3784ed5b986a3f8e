package presence

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/metrics"
	"github.com/parley/parley/internal/storage/cache"
	"github.com/parley/parley/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const lily, tom = domain.UserID(1), domain.UserID(2)

// newNodes returns the trackers of three nodes that share a Redis.
func newNodes(t *testing.T, url string, epoch int64) (nodes [3]*Tracker) {
	t.Helper()
	for i := range nodes {
		shared, err := cache.Open(url, metrics.New(), slog.New(slog.DiscardHandler))
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, shared.Close()) })
		nodes[i] = New(shared, func() int64 { return epoch }, time.Hour)
	}
	return nodes
}

func connectedFor(t *testing.T, asking *Tracker) map[domain.UserID]bool {
	t.Helper()
	return asking.AreConnected(t.Context(), []domain.UserID{lily, tom})
}

func TestAUserIsConnectedUntilTheirLastConnectionOnAnyNodeCloses(t *testing.T) {
	nodes := newNodes(t, testenv.RedisURL(t), domain.RandomID())
	for _, step := range []struct {
		node, change int
		want         bool
	}{{0, +1, true}, {0, +1, true}, {1, +1, true}, {0, -1, true}, {0, -1, true}, {1, -1, false}, {1, +1, true}} {
		nodes[step.node].AddConnection(lily, step.change)
		nodes[step.node].reportConnections(t.Context(), time.Now())

		for _, asking := range nodes {
			assert.Equal(t, step.want, connectedFor(t, asking)[lily], step)
		}
	}
}

func TestANodeReportsEveryoneAgainOnceRedisHasLostAReport(t *testing.T) {
	options, err := redis.ParseURL(testenv.RedisURL(t))
	require.NoError(t, err)
	client := redis.NewClient(options)
	defer client.Close()
	for name, test := range map[string]struct{ isFlushed, wasEmptied bool }{
		"a flush":         {isFlushed: true},
		"a stale replica": {},
		"a replica from before the node was empty": {wasEmptied: true},
	} {
		ctx, epoch, now := t.Context(), domain.RandomID(), time.Now()
		nodes := newNodes(t, testenv.RedisURL(t), epoch)
		node := nodes[0]
		node.AddConnection(lily, +1)
		node.reportConnections(ctx, now)
		keys := client.Keys(ctx, fmt.Sprintf("parley:%d:connections:*", epoch)).Val()
		require.Len(t, keys, 1)
		replica := client.Dump(ctx, keys[0]).Val()
		node.AddConnection(lily, -1)
		if test.wasEmptied {
			node.reportConnections(ctx, now)
		}
		node.AddConnection(tom, +1)
		node.reportConnections(ctx, now)
		require.NoError(t, client.Del(ctx, keys[0]).Err())
		if !test.isFlushed {
			require.NoError(t, client.Restore(ctx, keys[0], time.Minute, replica).Err())
		}

		node.reportConnections(ctx, now.Add(leaseRenewal))
		node.reportConnections(ctx, now.Add(leaseRenewal+reportInterval))

		assert.Equal(t, map[domain.UserID]bool{tom: true}, connectedFor(t, nodes[1]), name)
	}
}

func TestAnIdleConnectionCountsAsSeenOnlyNowAndThen(t *testing.T) {
	node := New(nil, func() int64 { return 1 }, time.Hour)
	node.AddConnection(lily, +1)
	lastSeen := func() domain.Time {
		return node.Online(t.Context(), domain.Window{Size: 1, Low: domain.Start, High: domain.End}).Entries[0].Item.LastSeenAt
	}
	opened := lastSeen()

	node.seeConnected(opened.Std().Add(reportInterval))
	assert.Equal(t, opened, lastSeen())

	later := time.Now().Add(seenInterval)
	node.seeConnected(later)
	assert.Equal(t, domain.TimeOf(later), lastSeen())
}
