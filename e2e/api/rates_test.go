package api

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/app"
)

// One more write is allowed every 20 seconds, which is longer than these tests take.
func threeWritesAMinute(config *app.Config) { config.WritesPerMinute = 3 }

func TestAUsersWriteRateHoldsAcrossNodesAndTransports(t *testing.T) {
	onEachStack(t, func(t *testing.T, stack stack) {
		s := newSite(t, stack, threeWritesAMinute)
		if stack == postgres {
			s.addNode(t)
		}
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		room, socket := lily.createRoom(t), tom.Connect(t)
		input, retried := vars{"roomId": room, "body": "hi"}, vars{"roomId": room, "body": "hi", "idempotencyKey": "k"}
		first := tom.mutate(t, "addComment", retried, "comment { id }")

		responses := together(t, times(8, func(i int) request { return tom.on(s.nodes[i%len(s.nodes)]).request("addComment", input, "__typename") }))

		assert.Equal(t, map[string]int{"": 2, rateLimited: 6}, outcomes(responses))
		failure := socket.Subscribe(t, mutation("createPost", "__typename"), vars{"input": vars{"body": "hi"}}).Failure(t)
		assert.Equal(t, rateLimited, failure.Code)
		assert.InDelta(t, 10.5, failure.RetryAfterSeconds, 10)
		assert.JSONEq(t, first.Raw, tom.mutate(t, "addComment", retried, "comment { id }").Raw, "a retry is no new write")
		lily.comment(t, room, "another user")
		assert.Len(t, tom.roomComments(room, "NEWEST_FIRST").ids(t), 4)
	})
}

func TestEachMutationOfARequestCountsAgainstTheRate(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")

		failure := lily.Fail(t, "mutation { "+aliased(5, `createRoom(input: {title: "one of many"}) { __typename }`)+" }", nil)

		assert.Equal(t, rateLimited, failure.Code)
		assert.Len(t, lily.rootList("rooms", "").ids(t), 3)
	}, threeWritesAMinute)
}

func TestWithRedisDownEachNodeLimitsWritesByItself(t *testing.T) {
	t.Parallel()
	redis := startRedis(t)
	s := newSite(t, postgres, threeWritesAMinute, redis.use)
	lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
	input := vars{"roomId": lily.createRoom(t), "body": "hi"}

	redis.Kill()

	responses := together(t, times(8, func(int) request { return tom.request("addComment", input, "__typename") }))
	assert.Equal(t, map[string]int{"": 3, rateLimited: 5}, outcomes(responses))
}

func TestWebsocketsAndEventStreamsShareANodesConnectionCap(t *testing.T) {
	t.Parallel()
	lily := newSite(t, sqlite, func(config *app.Config) { config.MaxConnections = 2 }).member(t, "Lily")
	socket, events := lily.Connect(t), lily.stream(t, reminderFeed, nil)
	events.next(t)
	upgrade := func() int { _, status := lily.upgrade(t, nil, modern); return status }

	require.Equal(t, http.StatusServiceUnavailable, upgrade())
	require.Equal(t, http.StatusServiceUnavailable, lily.stream(t, reminderFeed, nil).status)
	lily.viewer(t, "id")

	socket.Close()
	eventually(t, http.StatusSwitchingProtocols, upgrade)
	events.hangUp()
	eventually(t, http.StatusSwitchingProtocols, upgrade)
	assert.Equal(t, http.StatusServiceUnavailable, upgrade())
}
