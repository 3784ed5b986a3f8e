package testenv

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const crashVariable = "PARLEY_TEST_CRASH"

func TestMain(m *testing.M) {
	if os.Getenv(crashVariable) != "" {
		startAndCrash()
	}
	Main(m)
}

func startAndCrash() {
	postgres, err := StartPostgres(Options{})
	if err != nil {
		panic(err)
	}
	postgres.Freeze()
	fmt.Println(postgres.Addr(), postgres.Dir())
	panic("as a test that times out does")
}

func TestEachDatabaseIsFresh(t *testing.T) {
	for range 2 {
		require.NoError(t, execSQL(t.Context(), PostgresURL(t), "CREATE TABLE only_once ()"))
	}
}

func TestSharedRedisAnswers(t *testing.T) {
	require.NoError(t, pingRedis(t.Context(), RedisURL(t)))
}

func TestKilledPostgresComesBackWithItsData(t *testing.T) {
	postgres, err := StartPostgres(Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, postgres.Close()) })
	require.NoError(t, execSQL(t.Context(), postgres.URL(), "CREATE TABLE kept ()"))

	postgres.Kill()
	require.Error(t, Listening(t.Context(), postgres.Addr()))

	require.NoError(t, postgres.Restart())
	require.NoError(t, execSQL(t.Context(), postgres.URL(), "SELECT FROM kept"))
}

func TestFrozenRedisAnswersOnlyOnceThawed(t *testing.T) {
	redis, err := StartRedis(Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, redis.Close()) })

	redis.Freeze()
	require.NoError(t, Listening(t.Context(), redis.Addr()))
	require.Error(t, pingRedis(t.Context(), redis.URL()+"?read_timeout=100ms&max_retries=-1"))

	redis.Thaw()
	require.NoError(t, pingRedis(t.Context(), redis.URL()))
}

func TestFailedStartQuotesTheServer(t *testing.T) {
	_, err := StartRedis(Options{Args: []string{"--no-such-setting", "1"}})
	require.ErrorContains(t, err, "no-such-setting")
}

func TestCrashLeavesNothingBehind(t *testing.T) {
	crash := exec.Command(os.Args[0])
	crash.Env = append(os.Environ(), crashVariable+"=1")
	output, err := crash.Output()
	require.Error(t, err)
	var addr, dir string
	_, err = fmt.Sscan(string(output), &addr, &dir)
	require.NoError(t, err)

	require.Eventually(t, func() bool {
		_, err := os.Stat(dir)
		return os.IsNotExist(err) && Listening(context.Background(), addr) != nil
	}, patience, 50*time.Millisecond)
}

func TestFreePortCanBeUsedAtOnceWhileProgramsStart(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	var starter sync.WaitGroup
	defer starter.Wait()
	defer stop()
	starter.Go(func() {
		for ctx.Err() == nil {
			_ = exec.Command("true").Run()
		}
	})
	for range 1000 {
		port, err := FreePort()
		require.NoError(t, err)
		listener, err := net.Listen("tcp", loopback(port))
		require.NoError(t, err)
		require.NoError(t, listener.Close())
	}
}

func TestPortOfAListenerIsNotFree(t *testing.T) {
	port, err := FreePort()
	require.NoError(t, err)
	listener, err := net.Listen("tcp", loopback(port))
	require.NoError(t, err)
	require.False(t, canBind(port))
	require.NoError(t, listener.Close())
}
