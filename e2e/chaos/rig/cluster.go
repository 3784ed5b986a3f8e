package rig

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func (s *Site) startCluster(tb testing.TB) {
	tb.Helper()
	const shards, slots = 3, 16384
	firstBus := freePort(tb)
	for i, bus := range []string{firstBus, freePort(tb), freePort(tb)} {
		shard := startCache(tb, "--cluster-enabled", "yes", "--cluster-port", bus)
		s.Redis = append(s.Redis, shard)
		shard.Do(tb, "CLUSTER", "SET-CONFIG-EPOCH", i+1)
		shard.Do(tb, "CLUSTER", "ADDSLOTSRANGE", i*slots/shards, (i+1)*slots/shards-1)
		shard.Do(tb, "CLUSTER", "MEET", s.Redis[0].host, s.Redis[0].port, firstBus)
	}
	s.awaitCluster(tb)
}

func (s *Site) awaitCluster(tb testing.TB) {
	tb.Helper()
	for _, shard := range s.Redis {
		Eventually(tb, "the cluster is whole", func() bool {
			return strings.Contains(shard.Client.ClusterInfo(tb.Context()).Val(), "cluster_state:ok")
		})
	}
}

// MigrateSlots moves every slot that holds a key to the next shard. It calls midway
// when each has given up one key, so that a timeline's keys are on two servers.
func (s *Site) MigrateSlots(tb testing.TB, midway func()) {
	tb.Helper()
	var moves []slotMove
	Eventually(tb, "the cluster holds a key", func() bool {
		moves = s.usedSlots(tb)
		return len(moves) > 0
	})
	for _, move := range moves {
		move.to.Do(tb, "CLUSTER", "SETSLOT", move.slot, "IMPORTING", move.from.clusterID(tb))
		move.from.Do(tb, "CLUSTER", "SETSLOT", move.slot, "MIGRATING", move.to.clusterID(tb))
		move.carryKey(tb)
	}
	midway()
	for _, move := range moves {
		for more := true; more; {
			more = move.carryKey(tb)
		}
		for _, shard := range append([]*Cache{move.to, move.from}, s.Redis...) {
			shard.Do(tb, "CLUSTER", "SETSLOT", move.slot, "NODE", move.to.clusterID(tb))
		}
	}
}

type slotMove struct {
	slot     int
	from, to *Cache
}

func (s *Site) usedSlots(tb testing.TB) []slotMove {
	tb.Helper()
	var moves []slotMove
	seen := map[int]bool{}
	for i, shard := range s.Redis {
		for _, key := range shard.Client.Keys(tb.Context(), "*").Val() {
			slot, err := shard.Client.ClusterKeySlot(tb.Context(), key).Uint64()
			require.NoError(tb, err)
			if !seen[int(slot)] {
				seen[int(slot)] = true
				moves = append(moves, slotMove{int(slot), shard, s.Redis[(i+1)%len(s.Redis)]})
			}
		}
	}
	return moves
}

func (m slotMove) carryKey(tb testing.TB) (found bool) {
	tb.Helper()
	keys, err := m.from.Client.ClusterGetKeysInSlot(tb.Context(), m.slot, 1).Result()
	require.NoError(tb, err)
	for _, key := range keys {
		m.from.Do(tb, "MIGRATE", m.to.host, m.to.port, key, 0, 30000, "REPLACE")
	}
	return len(keys) > 0
}

func (c *Cache) clusterID(tb testing.TB) string {
	tb.Helper()
	id, err := c.Client.Do(tb.Context(), "CLUSTER", "MYID").Text()
	require.NoError(tb, err)
	return id
}
