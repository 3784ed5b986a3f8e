package proxy

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

func TestRollingRestartLosesNothing(t *testing.T) {
	nodes, site := startSite(t)
	room := site.Must(t, `mutation { createRoom(input: {title: "Launch"}) { room { id comments { eventCursor } } } }`, nil).
		Get("createRoom.room")
	viewers := startViewers(t, site, room.Get("id").String(), room.Get("comments.eventCursor").String())
	writer, stopWriting := startWriter(t, site, room.Get("id").String())
	awaitTraffic := func() { awaitComments(t, viewers, writer.written.Load()+50) }

	awaitTraffic()
	for _, node := range nodes {
		require.NoError(t, node.StopWith(syscall.SIGTERM))
		awaitTraffic()
		require.NoError(t, node.Restart())
		awaitTraffic()
	}
	stopWriting()

	awaitComments(t, viewers, writer.written.Load())
	for _, viewer := range viewers {
		assert.Equal(t, writer.bodies(), viewer.seen())
	}
}

func TestOriginCheckSeesThePublicHost(t *testing.T) {
	_, site := startSite(t)
	dialFrom := func(origin string) int {
		options := &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}, HTTPHeader: http.Header{"Origin": {origin}}}
		conn, res, err := websocket.Dial(t.Context(), site.URL+"/graphql", options) //nolint:bodyclose // The library owns the body.
		if err == nil {
			defer conn.CloseNow() //nolint:errcheck // Only the handshake matters.
		}
		require.NotNil(t, res, err)
		return res.StatusCode
	}
	assert.Equal(t, http.StatusSwitchingProtocols, dialFrom(site.URL))
	assert.Equal(t, http.StatusForbidden, dialFrom("https://elsewhere.example"))
}

func TestALargeTokenGetsThrough(t *testing.T) {
	_, site := startSite(t)
	for _, size := range []int{9_000, 12_000} {
		site.Token = testenv.Token(testenv.User{Subject: "lily", Role: strings.Repeat("r", size)})
		assert.NotEmpty(t, site.Must(t, `{ viewer { id } }`, nil).Get("viewer.id").Str)
	}
}

func TestMetricsStayPrivate(t *testing.T) {
	_, site := startSite(t)
	status, _, err := site.Get(t.Context(), "/metrics")
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, status)
}

func startViewers(t *testing.T, site testclient.Client, room, cursor string) []*viewer {
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	var viewers []*viewer
	for _, subscribe := range slices.Repeat([]transport{overWebsocket, overSSE}, 5) {
		v := &viewer{room: room, cursor: cursor}
		viewers = append(viewers, v)
		running.Go(func() { assert.NoError(t, v.follow(t.Context(), site, subscribe)) })
	}
	return viewers
}

func startWriter(t *testing.T, site testclient.Client, room string) (w *writer, stop func()) {
	w = &writer{site: site, room: room}
	stopping := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, w.run(context.WithoutCancel(t.Context()), stopping)) })
	stop = sync.OnceFunc(func() {
		close(stopping)
		running.Wait()
	})
	t.Cleanup(stop)
	return w, stop
}

func awaitComments(t *testing.T, viewers []*viewer, count int64) {
	t.Helper()
	behind := func(v *viewer) bool { return int64(len(v.seen())) < count }
	require.Eventually(t, func() bool { return !slices.ContainsFunc(viewers, behind) },
		testclient.Patience, 10*time.Millisecond, "not every viewer saw %d comments", count)
}
