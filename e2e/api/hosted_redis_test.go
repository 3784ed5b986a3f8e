package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// allow replaces the rules of the user parley with those in the manual, and then some more.
func (r ownRedis) allow(t *testing.T, more string) {
	t.Helper()
	rules := "reset " + inTheManual(t, `ACL SETUSER parley (.*)`) + " " + more
	require.NoError(t, r.client.ACLSetUser(t.Context(), "parley", strings.Fields(rules)...).Err())
}

func (r ownRedis) refusals(t *testing.T) (count int64) {
	t.Helper()
	entries, err := r.client.ACLLog(t.Context(), 100).Result()
	require.NoError(t, err)
	for _, entry := range entries {
		count += entry.Count
	}
	return count
}

// useRedis has a site spend an allowance, publish, subscribe, cache a page and count who is there.
func useRedis(t *testing.T, s *site) {
	t.Helper()
	lily := s.member(t, "Lily")
	room := lily.createRoom(t)
	nextAdded(t, lily.watchRoom(t, room), lily.comment(t, room, "hello", s.member(t, "Tom")))
	assert.Len(t, lily.roomComments(room, "NEWEST_FIRST").ids(t), 1)
	lily.room(t, room, "viewerCount")
}

func TestTheManualsACLIsEnoughAndValkeyIsAScheme(t *testing.T) {
	t.Parallel()
	redis := startRedis(t)
	redis.allow(t, "")
	s, process := startBinary(t, postgres, "REDIS_URL=valkey://parley:PASSWORD@"+redis.Addr(), "PARLEY_WRITES_PER_MINUTE=60")

	useRedis(t, s)

	assert.Contains(t, strings.Join(redis.keys(t), " "), ":writes:")
	assert.Zero(t, redis.refusals(t))
	assert.NotContains(t, process.Stderr(), "carrying on from SQL")
}

func TestARefusalByRedisIsReportedOnceAndEndsWhenItIsMended(t *testing.T) {
	t.Parallel()
	for _, rule := range []string{"resetkeys ~other:*", "resetchannels", "-subscribe", "-evalsha", "-zadd", "resetpass >other"} {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			redis := startRedis(t)
			redis.allow(t, rule)
			s, process := startBinary(t, postgres, "REDIS_URL=redis://parley:PASSWORD@"+redis.Addr())
			logged := func(text string) func() int { return func() int { return strings.Count(process.Stderr(), text) } }

			useRedis(t, s)
			probed := redis.refusals(t) + 4
			eventually(t, true, func() bool { return redis.refusals(t) >= probed })

			assert.Equal(t, 1, logged("redis refuses Parley")())
			assert.Zero(t, logged("redis is back")())
			redis.allow(t, "")
			eventually(t, 1, logged("redis is back"))
		})
	}
}
