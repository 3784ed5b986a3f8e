package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/parley/parley/internal/testclient"
)

// Each of these writes something and returns its ID.

func (p person) createPost(t testclient.T, body string, mentioned ...person) string {
	t.Helper()
	input := vars{"body": body, "mentionIds": idsOf(mentioned...)}
	return p.mutate(t, "createPost", input, "post { id }").Get("post.id").String()
}

func (p person) createRoom(t testclient.T) string {
	t.Helper()
	return p.mutate(t, "createRoom", vars{"title": "Launch"}, "room { id }").Get("room.id").String()
}

func (p person) reply(t testclient.T, post, body string, mentioned ...person) string {
	t.Helper()
	input := vars{"postId": post, "body": body, "mentionIds": idsOf(mentioned...)}
	return p.mutate(t, "addReply", input, "reply { id }").Get("reply.id").String()
}

func (p person) answer(t testclient.T, post, reply, body string, mentioned ...person) string {
	t.Helper()
	input := vars{"postId": post, "replyToId": reply, "body": body, "mentionIds": idsOf(mentioned...)}
	return p.mutate(t, "addReply", input, "reply { id }").Get("reply.id").String()
}

func (p person) comment(t testclient.T, room, body string, mentioned ...person) string {
	t.Helper()
	input := vars{"roomId": room, "body": body, "mentionIds": idsOf(mentioned...)}
	return p.mutate(t, "addComment", input, "comment { id }").Get("comment.id").String()
}

func (p person) message(t testclient.T, to person, body string) string {
	t.Helper()
	input := vars{"toUserId": to.id, "body": body}
	return p.mutate(t, "sendDirectMessage", input, "message { id }").Get("message.id").String()
}

// comments writes "0", "1" and so on, in that order.
func (p person) comments(t testclient.T, room string, count int) []string {
	t.Helper()
	return times(count, func(i int) string { return p.comment(t, room, fmt.Sprint(i)) })
}

func (p person) edit(t testclient.T, id, body string) {
	t.Helper()
	p.do(t, "editMessage", vars{"id": id, "body": body})
}

func (p person) delete(t testclient.T, id string) {
	t.Helper()
	p.do(t, "deleteMessage", vars{"id": id})
}

func (p person) conversationOf(t testclient.T, reply string) string {
	t.Helper()
	return p.read(t, "Reply", reply, "conversation { id }").Get("conversation.id").String()
}

func (p person) chatWith(t testclient.T, other person) string {
	t.Helper()
	return p.viewer(t, fmt.Sprintf("chat(withUserId: %q) { id }", other.id)).Get("chat.id").String()
}

func idsOf(people ...person) []string {
	return times(len(people), func(i int) string { return people[i].id })
}

func times[T any](count int, produce func(i int) T) []T {
	items := make([]T, count)
	for i := range items {
		items[i] = produce(i)
	}
	return items
}

// A request is an operation and who sends it.
type request struct {
	from  person
	query string
	vars  vars
}

func (p person) request(name string, input vars, fields string) request {
	return request{p, mutation(name, fields), vars{"input": input}}
}

// together sends requests at the same time, and returns their responses in order.
func together(t testclient.T, requests []request) []testclient.Response {
	t.Helper()
	responses := make([]testclient.Response, len(requests))
	var group errgroup.Group
	group.SetLimit(100)
	for i, r := range requests {
		group.Go(func() (err error) {
			responses[i], err = r.from.Do(t.Context(), r.query, r.vars)
			return err
		})
	}
	require.NoError(t, group.Wait())
	return responses
}

// allTogether is together for requests that should succeed. It returns the first `id` in each response.
func allTogether(t testclient.T, requests []request) []string {
	t.Helper()
	responses := together(t, requests)
	return times(len(responses), func(i int) string {
		require.NoError(t, responses[i].Err())
		return responses[i].Data.Get("@dig:id|0").String()
	})
}

// outcomes counts responses by their error code, which is empty for a success.
func outcomes(responses []testclient.Response) map[string]int {
	counts := map[string]int{}
	for _, res := range responses {
		counts[res.Code()]++
	}
	return counts
}

// flood writes many comments quickly and in no particular order. The count is a multiple of 25.
func (p person) flood(t testclient.T, room string, count int, mentioned ...person) {
	t.Helper()
	fields := times(25, func(i int) string { return fmt.Sprintf("c%d: addComment(input: $input) { __typename }", i) })
	batch := request{
		from:  p,
		query: "mutation($input: AddCommentInput!) { " + strings.Join(fields, " ") + " }",
		vars:  vars{"input": vars{"roomId": room, "body": "spam", "mentionIds": idsOf(mentioned...)}},
	}
	allTogether(t, slices.Repeat([]request{batch}, count/len(fields)))
}
