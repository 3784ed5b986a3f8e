package api

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A node keeps the messages of a large post that it has read by ID. With a tiny window, two replies make a post large.
func TestALargePostsMessagesAreReadOnceAndFollowEveryChange(t *testing.T) {
	onEachStack(t, func(t *testing.T, stack stack) {
		s := newSite(t, stack, tinyWindow)
		s.addNode(t)
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		post := lily.createPost(t, "post")
		root := lily.reply(t, post, "root")
		answer := tom.answer(t, post, root, "answer")

		reader, reads := s.guest().on(s.nodes[1]), 0
		assertShows := func(want ...string) {
			t.Helper()
			reads++ // A new document is served no earlier response.
			got := reader.Must(t, fmt.Sprintln(nodeQuery("Reply", "body post { body } replyTo { body }"), "#", reads), vars{"id": answer}).Get("node")
			assert.Equal(t, want, []string{got.Get("post.body").Str, got.Get("replyTo.body").Str, got.Get("body").Str})
		}
		assertShows("post", "root", "answer")

		eventually(t, 0.0, func() float64 {
			before := s.nodes[1].Metrics(t)
			assertShows("post", "root", "answer")
			return s.nodes[1].Metrics(t).Since(before).Sum("parley_sql_statements_total", `statement="messages"`)
		})

		lily.edit(t, post, "new post")
		assertShows("new post", "root", "answer")
		lily.edit(t, root, "new root")
		assertShows("new post", "new root", "answer")
		lily.delete(t, root)
		assertShows("new post", "", "answer")
		s.admin(t).erase(t, tom)
		assertShows("new post", "", "")
	})
}
