// Package upgrade runs the last release beside this version, on one PostgreSQL and Redis.
package upgrade

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A site's nodes each run their own link to a binary, so that one can be upgraded in place and keep its address.
type site struct {
	*rig.Site
	links []string
}

// startReleased starts a site on which every node runs the last release.
func startReleased(t *testing.T, nodes int, settings ...string) site {
	t.Helper()
	released, err := releasedBinary()
	require.NoError(t, err)
	links := make([]string, nodes)
	for i := range links {
		links[i] = filepath.Join(t.TempDir(), "parley")
		require.NoError(t, os.Symlink(released, links[i]))
	}
	return site{rig.Start(t, rig.Redis, links, settings...), links}
}

// upgrade restarts a node as this version. The first migrates the database, after which no old node can start.
func (s site) upgrade(t *testing.T, node int) {
	t.Helper()
	current := testenv.Binary(t)
	require.NoError(t, s.Nodes[node].StopWith(syscall.SIGTERM))
	require.NoError(t, os.Remove(s.links[node]))
	require.NoError(t, os.Symlink(current, s.links[node]))
	require.NoError(t, s.Nodes[node].Restart())
}
