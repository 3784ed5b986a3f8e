// Package rig runs Parley as it runs in production, in ways that can be broken.
package rig

import (
	"context"
	"database/sql"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

// Stack is what the nodes keep their data in.
type Stack string

// All but SQLite include PostgreSQL.
const (
	Redis    Stack = "redis"
	Sentinel Stack = "sentinel"
	Cluster  Stack = "cluster"
	SQLite   Stack = "sqlite"
)

// RequestTimeout is short so that a fault can outlast it.
const RequestTimeout = 2 * time.Second

// Site is some nodes and their servers. All of it ends with the test.
type Site struct {
	Stack    Stack
	Nodes    []*Node
	Postgres *testenv.Server
	// Redis is the server in use and then its spare, or else a cluster's shards.
	Redis     []*Cache
	sentinels []*Cache

	db       *sql.DB
	binary   string
	database string // the setting that reaches the database by no link
}

// Node is one Parley process. It has no link to Sentinel or Cluster, which hand out their own addresses.
type Node struct {
	*testenv.Server
	Name       string
	SQL, Redis *Link
}

// Start runs one node for each binary, with NAME=value settings.
func Start(tb testing.TB, stack Stack, binaries []string, settings ...string) *Site {
	tb.Helper()
	site := &Site{Stack: stack, binary: binaries[0]}
	if stack == SQLite {
		site.database = "PARLEY_DATA_DIR=" + tb.TempDir()
	} else {
		site.startPostgres(tb)
		site.startRedis(tb)
	}
	for _, binary := range binaries {
		site.AddNode(tb, binary, settings...)
	}
	return site
}

// AddNode starts one more node.
func (s *Site) AddNode(tb testing.TB, binary string, settings ...string) *Node {
	tb.Helper()
	node := &Node{Name: fmt.Sprintf("node %d", len(s.Nodes)+1)}
	env := []string{"PARLEY_WRITES_PER_MINUTE=0", "PARLEY_REQUEST_TIMEOUT=" + RequestTimeout.String(), s.database}
	if s.Stack != SQLite {
		node.SQL = newLink(tb, s.Postgres.Addr())
		env = append(env, strings.Replace(s.database, s.Postgres.Addr(), node.SQL.Addr(), 1), "REDIS_URL="+s.redisURL(tb, node))
	}
	node.Server = own(tb)(testenv.StartParley(binary, append(env, settings...)))
	s.Nodes = append(s.Nodes, node)
	tb.Cleanup(func() {
		if log := node.Stderr(); tb.Failed() {
			tb.Logf("the log of %s ends:\n%s", node.Name, log[max(0, len(log)-1000):])
		}
	})
	return node
}

// Command runs one of the binary's other commands against the site's database.
func (s *Site) Command(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, s.binary, args...)
	cmd.Env = testenv.Environ(s.database)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("parley %s: %w\n%s", args[0], err, output)
	}
	return nil
}

// As returns a client of the node with the given token, or a guest if it is empty.
func (n *Node) As(token string) testclient.Client {
	return testclient.Client{URL: n.URL(), Token: token}
}

// Eventually waits for a condition, and fails the test if it never comes.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(testclient.Patience); !holds(); time.Sleep(25 * time.Millisecond) {
		require.True(tb, time.Now().Before(deadline), "waited %s until %s", testclient.Patience, what)
	}
}

// own takes the result of starting a server, and closes the server when the test ends.
func own(tb testing.TB) func(*testenv.Server, error) *testenv.Server {
	return func(server *testenv.Server, err error) *testenv.Server {
		tb.Helper()
		require.NoError(tb, err)
		tb.Cleanup(func() { require.NoError(tb, server.Close()) })
		return server
	}
}

func freePort(tb testing.TB) string {
	tb.Helper()
	port, err := testenv.FreePort()
	require.NoError(tb, err)
	return strconv.Itoa(port)
}
