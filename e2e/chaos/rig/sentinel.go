package rig

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testenv"
)

const masterName = "parley"

const sentinelConfig = `bind 127.0.0.1
port %[1]s
sentinel monitor %[2]s %[3]s %[4]s 2
sentinel down-after-milliseconds %[2]s 1500
sentinel failover-timeout %[2]s 2000
`

func (s *Site) startSentinels(tb testing.TB) {
	tb.Helper()
	s.Redis[1].follow(tb, s.Redis[0])
	for range 3 {
		s.sentinels = append(s.sentinels, startSentinel(tb, s.Redis[0]))
	}
}

func startSentinel(tb testing.TB, primary *Cache) *Cache {
	tb.Helper()
	program, err := testenv.Program("redis-server")
	require.NoError(tb, err)
	port := freePort(tb)
	addr, config := "127.0.0.1:"+port, fmt.Appendf(nil, sentinelConfig, port, masterName, primary.host, primary.port)
	process, err := testenv.Start(testenv.Spec{
		Program: program,
		Args:    []string{"sentinel.conf", "--sentinel"},
		Prepare: func(dir string) error { return os.WriteFile(filepath.Join(dir, "sentinel.conf"), config, 0o600) },
		Ready:   func(ctx context.Context, _ *testenv.Process) error { return testenv.Listening(ctx, addr) },
	})
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, process.Close()) })
	return newCache(tb, process, addr)
}

// FailOver freezes the primary, so that its connections stay open and silent, until the sentinels
// have promoted the replica. The old primary then wakes, believing that it still is one.
func (s *Site) FailOver(tb testing.TB) {
	tb.Helper()
	s.awaitSentinels(tb, "each sentinel knows the others", func(sentinel *Cache) bool {
		others, _ := sentinel.Client.Do(tb.Context(), "SENTINEL", "SENTINELS", masterName).Slice()
		return len(others) == len(s.sentinels)-1
	})
	if s.sentinels[0].names(tb, s.Redis[1]) { // on a busy machine they may have failed over unasked
		slices.Reverse(s.Redis)
	}
	s.Redis[0].Freeze()
	defer s.Redis[0].Thaw()
	s.awaitSentinels(tb, "the replica is promoted", func(sentinel *Cache) bool { return sentinel.names(tb, s.Redis[1]) })
	slices.Reverse(s.Redis)
}

func (s *Site) awaitSentinels(tb testing.TB, what string, holds func(*Cache) bool) {
	tb.Helper()
	for _, sentinel := range s.sentinels {
		Eventually(tb, what, func() bool { return holds(sentinel) })
	}
}

// names reports whether a sentinel gives a server as the primary.
func (c *Cache) names(tb testing.TB, server *Cache) bool {
	addr, _ := c.Client.Do(tb.Context(), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", masterName).StringSlice()
	return slices.Contains(addr, server.port)
}
