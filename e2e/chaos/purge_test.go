package chaos

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testclient"
)

const spamPerRoom = 5

var purges = map[string]string{
	"ban":     `mutation ($user: ID!) { banUser(input: {userId: $user, deleteMessages: true}) { __typename } }`,
	"erasure": `mutation ($user: ID!) { eraseUser(input: {userId: $user}) { __typename } }`,
}

// halfPurged is a purge that has cleared one of two rooms, and is waiting for the other's lock.
type halfPurged struct {
	rooms           []scene
	cursors         []string
	spammer, victim string
	answer          <-chan testclient.Response
	release         func()
}

func (s scene) purgeHalfway(mutation string) halfPurged {
	s.t.Helper()
	node, p := s.Nodes[0], halfPurged{rooms: []scene{s, s.inNewRoom()}}
	var spammerID, victimID string
	p.spammer, spammerID = s.signIn("spammer")
	p.victim, victimID = s.signIn("victim")
	for r, room := range p.rooms {
		for i := range spamPerRoom {
			node.As(p.spammer).Must(s.t, addComment, room.comment(fmt.Sprint("spam", r, i), victimID))
		}
		room.say(node, "stays in "+room.room)
		p.cursors = append(p.cursors, room.head(node))
	}
	p.release = s.Lock(s.t, "SELECT FROM places ORDER BY id DESC LIMIT 1 FOR UPDATE")
	p.answer = s.inBackground(node.As(s.host), mutation, testclient.Vars{"user": spammerID})
	s.AwaitHalt(s.t)
	require.Equal(s.t, spamPerRoom, s.spamLeft())
	return p
}

func (s scene) spamLeft() int {
	s.t.Helper()
	return s.Count(s.t, "messages WHERE body LIKE 'spam%'")
}

func (s scene) assertPurged(p halfPurged) {
	s.t.Helper()
	node := s.Nodes[0]
	for i, room := range p.rooms {
		assert.Equal(s.t, []string{"stays in " + room.room}, room.bodies(node))
		deletion := room.resume(node, p.cursors[i]).Next(s.t)
		assert.Len(s.t, deletion.Get("ids").Array(), spamPerRoom)
		assert.Equal(s.t, room.head(node), deletion.Get("cursor").Str, "one event says it all")
	}
	assert.Zero(s.t, s.mentions(p.victim))
	assert.Contains(s.t, []string{"FORBIDDEN", "UNAUTHENTICATED"}, node.As(p.spammer).Fail(s.t, addComment, s.comment("more")).Code)
}

func TestPurgeIsFinishedAfterItsNodeIsKilled(t *testing.T) {
	for name, mutation := range purges {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, rig.Redis, 1)
			p := s.purgeHalfway(mutation)
			s.Nodes[0].Kill()
			p.release()
			require.Equal(t, spamPerRoom, s.spamLeft())

			require.NoError(t, s.Nodes[0].Restart())
			rig.Eventually(t, "the purge is finished", func() bool { return s.Count(t, "purges") == 0 })
			assert.Zero(t, s.spamLeft())
			s.assertPurged(p)
		})
	}
}

func TestInterruptedPurgeIsFinishedBeforeItIsAcknowledged(t *testing.T) {
	for name, mutation := range purges {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, rig.Redis, 1)
			p := s.purgeHalfway(mutation)
			s.DropHalted(t)
			s.AwaitHalt(t)
			require.Empty(t, p.answer, "answered with spam left")
			p.release()

			res := <-p.answer
			require.True(t, res.Data.Get("*").IsObject(), res.Body)
			assert.Zero(t, s.spamLeft())
			s.assertPurged(p)
		})
	}
}

func TestBansAndErasuresAmongWritersWhoRemindEachOtherDoNotDeadlock(t *testing.T) {
	const users, bans = 6, 200
	s := newScene(t, rig.Redis, 1)
	node, tokens, ids := s.Nodes[0], make([]string, users), make([]string, users)
	for i := range users {
		tokens[i], ids[i] = s.signIn(fmt.Sprint("member", i))
	}
	var writers sync.WaitGroup
	for i, token := range tokens {
		room := s.inNewRoom()
		writers.Go(func() {
			for n := 0; ; n++ {
				res, err := node.As(token).Do(t.Context(), addComment, room.comment(fmt.Sprint("spam", n), ids[(i+n)%users], ids[(i+2*n+1)%users]))
				if !assert.NoError(t, err) || res.Err() != nil {
					return
				}
			}
		})
	}
	// These are from a room that they do not write in, so each meets writes in flight.
	for i := range bans {
		node.As(s.host).Must(t, `mutation ($user: ID!, $room: ID!) { banUser(input: {userId: $user, placeId: $room}) { __typename } }`,
			testclient.Vars{"user": ids[i%users], "room": s.room})
	}
	require.Positive(t, s.spamLeft())
	for _, id := range ids {
		node.As(s.host).Must(t, purges["erasure"], testclient.Vars{"user": id})
	}
	writers.Wait()
	assert.Empty(t, s.Deadlocks())
	assert.Zero(t, s.spamLeft())
}
