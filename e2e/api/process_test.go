package api

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"testing"

	"github.com/prometheus/procfs"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/app"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

// startBinary runs the real program, for tests about its environment, log or memory, or too big for the race detector.
func startBinary(t *testing.T, stack stack, env ...string) (*site, *testenv.Server) {
	t.Helper()
	config := newConfig(t, stack)
	server, err := testenv.StartParley(testenv.Binary(t), append(environment(config), env...))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Close()) })
	s := siteAt(server.URL())
	s.config = config
	return s, server
}

// startCapped runs the binary with default settings. The test fails if the node dies, or if it ever holds more memory than the cap.
// The cap is on resident memory, which only Linux reports. A limit on address space would also count what Go has given back.
func startCapped(t *testing.T, mebibytes uint64, env ...string) *site {
	t.Helper()
	server, err := testenv.StartParley(testenv.Binary(t), append(env, "GOMAXPROCS=2"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Close()) })
	t.Cleanup(func() {
		require.True(t, server.Running(), server.Stderr())
		if runtime.GOOS == "linux" {
			assert.Less(t, peakResident(t, server.PID())>>20, mebibytes, "the most mebibytes that the node held")
		}
	})
	return siteAt(server.URL())
}

func peakResident(t *testing.T, pid int) uint64 {
	t.Helper()
	process, err := procfs.NewProc(pid)
	require.NoError(t, err)
	status, err := process.NewStatus()
	require.NoError(t, err)
	require.Positive(t, status.VmHWM)
	return status.VmHWM
}

// environment gives the binary a site's data.
func environment(config app.Config) []string {
	return []string{
		"DATABASE_URL=" + config.DatabaseURL, "REDIS_URL=" + config.RedisURL, "PARLEY_DATA_DIR=" + config.DataDir,
		"PARLEY_WRITES_PER_MINUTE=0",
		"PARLEY_REQUEST_TIMEOUT=" + config.RequestTimeout.String(), "PARLEY_SOCKET_TIMEOUT=" + config.SocketTimeout.String(),
	}
}

func siteAt(url string) *site {
	return &site{nodes: []node{{Client: testclient.Client{URL: url}}}}
}

// runBinary runs a command that should end by itself, and returns all that it printed.
func runBinary(t *testing.T, env []string, args ...string) (string, error) {
	t.Helper()
	binary := testenv.Binary(t)
	ctx, cancel := context.WithTimeout(t.Context(), testclient.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = t.TempDir(), testenv.Environ(append([]string{"PARLEY_ADDR=127.0.0.1:0"}, env...)...)
	output, err := cmd.CombinedOutput()
	require.NoError(t, ctx.Err(), "it kept running:\n%s", output)
	return string(output), err
}

// ownRedis is a Redis that a test may flush or kill.
type ownRedis struct {
	*testenv.Server
	client *redis.Client
}

func startRedis(t *testing.T) ownRedis {
	t.Helper()
	server, err := testenv.StartRedis(testenv.Options{})
	require.NoError(t, err)
	client := redis.NewClient(&redis.Options{Addr: server.Addr()})
	t.Cleanup(func() {
		assert.NoError(t, client.Close())
		assert.NoError(t, server.Close())
	})
	return ownRedis{server, client}
}

func (r ownRedis) use(config *app.Config) { config.RedisURL = r.URL() }

func (r ownRedis) keys(t testclient.T) []string {
	t.Helper()
	keys, err := r.client.Keys(t.Context(), "*").Result()
	require.NoError(t, err)
	return keys
}

// contents is every key and value, as text.
func (r ownRedis) contents(t *testing.T) string {
	t.Helper()
	var values []any
	for _, key := range r.keys(t) {
		read := map[string][]any{
			"string": {"GET", key},
			"hash":   {"HGETALL", key},
			"zset":   {"ZRANGE", key, 0, -1},
			"set":    {"SMEMBERS", key},
			"list":   {"LRANGE", key, 0, -1},
			"none":   {"EXISTS", key}, // it expired meanwhile
		}[r.client.Type(t.Context(), key).Val()]
		require.NotNil(t, read, "%s has a type that this test cannot read", key)
		values = append(values, key, r.client.Do(t.Context(), read...).Val())
	}
	return fmt.Sprintln(values...)
}

func freeAddress(t *testing.T) string {
	t.Helper()
	port, err := testenv.FreePort()
	require.NoError(t, err)
	return fmt.Sprint("127.0.0.1:", port)
}
