package api

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
)

const roomSample = `subscription($id: ID!, $rate: Int! = 5) { roomSample(roomId: $id, perSecond: $rate) {
	comments { id body } skippedCount edited { id body } deletedIds room { title } } }`

func (p person) sampleRoom(t testclient.T, room string) *testclient.Subscription {
	t.Helper()
	return p.Subscribe(t, roomSample, vars{"id": room}).Started(t)
}

// samplesUntil returns those up to the one that has a comment.
func samplesUntil(t testclient.T, samples *testclient.Subscription, last string) (all []gjson.Result) {
	t.Helper()
	for len(all) == 0 || !slices.Contains(testclient.Strings(all[len(all)-1].Get("comments.#.id")), last) {
		all = append(all, samples.Next(t))
	}
	return all
}

func joined(samples []gjson.Result, path string) (values []string) {
	for _, sample := range samples {
		values = append(values, testclient.Strings(sample.Get(path))...)
	}
	return values
}

func TestASampleOfAFloodKeepsItsOrderItsRateAndAllThatMatters(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		c := newChannel(t, s, nil)
		edited, deleted := c.member.comment(t, c.room, "typo"), c.member.comment(t, c.room, "regret")
		far := s.nodes[len(s.nodes)-1]
		exact, began := s.guest().watchRoom(t, c.room), time.Now()
		viewers := []*testclient.Subscription{s.guest().on(far).sampleRoom(t, c.room), c.outsider.on(far).sampleRoom(t, c.room)}
		eventually(t, 3, c.owner.viewersOf(t, c.room))

		c.outsider.flood(t, c.room, 150)
		gifts := allTogether(t, times(60, func(int) request {
			return c.admin.request("addComment", vars{"roomId": c.room, "authorId": c.member.id, "body": "", "trustedData": gift}, "comment { id }")
		}))
		c.member.edit(t, edited, "mended")
		c.member.delete(t, deleted)
		c.owner.do(t, "updatePlace", vars{"placeId": c.room, "title": "Final"})
		c.outsider.flood(t, c.room, 150)
		last := c.steward.comment(t, c.room, "a moderator's")

		samples := samplesUntil(t, viewers[0], last)
		shown, skipped := joined(samples, "comments.#.id"), 0
		for _, sample := range samples {
			skipped += int(sample.Get("skippedCount").Int())
		}
		assert.Equal(t, 300+len(gifts)+1, len(shown)+skipped)
		assert.Subset(t, shown, gifts)
		ordinary := len(shown) - len(gifts) - 1
		assert.Positive(t, ordinary)
		assert.LessOrEqual(t, float64(ordinary), 5*(1+time.Since(began).Seconds()))
		assert.Equal(t, []string{"mended"}, joined(samples, "edited.#.body"))
		assert.Equal(t, []string{deleted}, joined(samples, "deletedIds"))
		assert.Equal(t, []string{"Final"}, joined(samples, "room.title"))
		assert.Equal(t, shown, joined(samplesUntil(t, viewers[1], last), "comments.#.id"), "a node's viewers share one sample")
		var all []string
		for !slices.Contains(all, last) {
			all = append(all, testclient.Strings(exact.Next(t).Get("edge.node.id"))...)
		}
		assert.Len(t, all, len(shown)+skipped)
		assert.Equal(t, shown, slices.DeleteFunc(all, func(id string) bool { return !slices.Contains(shown, id) }))
	})
}

func TestAQuietRoomsSampleHasEveryCommentFromItsStartUntilARemoval(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		c := newChannel(t, s, private)
		assert.Equal(t, "perSecond", c.member.Subscribe(t, roomSample, vars{"id": c.room, "rate": 6}).Failure(t).Field)
		early := c.owner.sampleRoom(t, c.room)
		samplesUntil(t, early, c.member.comment(t, c.room, "before"))
		samples, signals := c.member.sampleRoom(t, c.room), c.member.Subscribe(t, activity, vars{"id": c.room}).Started(t)

		comments := c.member.comments(t, c.room, 4)

		assert.Equal(t, comments, joined(samplesUntil(t, samples, comments[3]), "comments.#.id"))
		c.owner.remove(t, c.id, c.member)
		c.owner.signal(t, c.room, "typing")
		samplesUntil(t, early, c.owner.comment(t, c.room, "after"))
		assert.Equal(t, notFound, samples.Failure(t).Code)
		assert.Equal(t, notFound, signals.Failure(t).Code)
	})
}

func TestModeratorsSeeWhoIsWatchingOnEveryNode(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		c := newChannel(t, s, nil)
		watchers := func() []string {
			return slices.Sorted(slices.Values(testclient.Strings(c.steward.room(t, c.room, "viewers { name }").Get("viewers.#.name"))))
		}
		s.guest().watchRoom(t, c.room)
		c.member.watchRoom(t, c.room)
		var leaving []*testclient.Subscription
		for _, node := range s.nodes {
			leaving = append(leaving, c.outsider.on(node).sampleRoom(t, c.room))
		}

		eventually(t, []string{"Member", "Outsider"}, watchers)
		assert.Len(t, s.moderator(t).room(t, c.room, "viewers(first: 1) { id }").Get("viewers").Array(), 1)
		for _, subscription := range leaving {
			subscription.Socket.Close()
		}
		eventually(t, []string{"Member"}, watchers)
	})
}

func TestACommentCanAnswerAnotherAndRemindsItsAuthor(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom, kay := s.member(t, "Lily"), s.member(t, "Tom"), s.member(t, "Kay")
		room := lily.createRoom(t)
		question, events := tom.comment(t, room, "who won?"), s.guest().Subscribe(t, `subscription($id: ID!, $after: String) {
			roomEvents(roomId: $id, after: $after) { ... on CommentAdded { edge { node { replyTo { body } } } } } }`, vars{"id": room, "after": lily.roomCursor(t, room)})
		answer := func(to string) vars {
			return vars{"roomId": room, "body": "we did", "replyToId": to, "idempotencyKey": to}
		}

		first := kay.mutate(t, "addComment", answer(question), "comment { id replyTo { id author { name } replyTo { id } } }").Get("comment")

		assertJSONf(t, first.Get("replyTo"), `{"id":%q,"author":{"name":"Tom"},"replyTo":null}`, question)
		assert.Equal(t, "who won?", events.Next(t).Get("edge.node.replyTo.body").Str)
		assert.Equal(t, counts{"REPLY": 1}, tom.unread(t))
		kay.refused(t, badInput, "addComment", vars{"roomId": room, "body": "we did", "idempotencyKey": question})
		kay.refused(t, badInput, "addComment", answer(tom.comment(t, tom.createRoom(t), "elsewhere")))

		lily.do(t, "updatePlace", vars{"placeId": room, "requiresApproval": true})
		held := tom.mutate(t, "addComment", answer(first.Get("id").Str), "comment { id }").Get("comment.id").Str
		lily.refused(t, notFound, "addComment", answer(held))
		assert.Empty(t, kay.unread(t))
		lily.do(t, "approveMessage", vars{"messageId": held})
		assert.Equal(t, counts{"REPLY": 1}, kay.unread(t))

		tom.delete(t, question)
		lily.refused(t, notFound, "addComment", answer(question))
		assertJSONf(t, s.guest().room(t, room, "comments { nodes { replyTo { body isDeleted } } }").Get("comments.nodes.#.replyTo"),
			`[{"body":"we did","isDeleted":false},{"body":"","isDeleted":true}]`)
	})
}
