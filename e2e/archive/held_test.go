package archive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
)

const heldPost = `{"type":"post","id":"p","key":"p","body":"P","createdAt":"2020-01-01T00:00:00Z"}` + "\n"

// replyLine is a reply that says its own ID, and is held if that starts with "held".
func replyLine(id, parent string) string {
	return fmt.Sprintf(`{"type":"reply","post":"p","id":%[1]q,"body":%[1]q,"replyTo":%[2]q,"held":%[3]t,"createdAt":"2020-01-02T00:00:00Z"}`+"\n",
		id, parent, strings.HasPrefix(id, "held"))
}

func TestNoReplyHangsFromAHeldOne(t *testing.T) {
	parents := replyLine("root", "") + replyLine("held 1", "root") + replyLine("held 2", "held 1") + replyLine("held root", "")
	answers := replyLine("under two", "held 2") + replyLine("under a root", "held root") + replyLine("further down", "under a root")
	for name, files := range map[string][]string{"in one file": {parents + answers}, "in a later file": {parents, answers}} {
		t.Run(name, func(t *testing.T) {
			onEachStack(t, func(t *testing.T, s *site) {
				for _, file := range files {
					rehearsed := s.importText(heldPost+file, "--dry-run")
					assert.Equal(t, "Dry run: nothing was imported.\n\n"+s.importText(heldPost+file), rehearsed)
				}
				server := s.serve()
				assert.JSONEq(t, `[["root"], ["under two", "root"], ["under a root"], ["further down", "under a root"]]`, shownReplies(t, server))

				for _, id := range testclient.Strings(server.as("root").Must(t, `{ reviewQueue { nodes { message { id } } } }`, nil).Get("reviewQueue.nodes.#.message.id")) {
					mutate(t, server.as("root"), "approveMessage", vars{"messageId": id})
				}
				counts := server.Must(t, `{ post(key: "p") { conversations(order: OLDEST_FIRST) { nodes { replies { totalCount } } } } }`, nil)
				assert.Equal(t, "[4,1,2]", counts.Get("post.conversations.nodes.#.replies.totalCount").Raw)
			})
		})
	}
}

func TestALaterExportHangsNothingFromAReplyThatIsStillHeldHere(t *testing.T) {
	onEachStack(t, func(t *testing.T, to *site) {
		from := newSite(t, sqlite)
		from.importText(heldPost + replyLine("held there no more", ""))
		early := from.export()
		to.importText(early)

		old, held := from.serve(), records(early, "reply")[0]
		mutate(t, old.as("root"), "approveMessage", vars{"messageId": held.Get("id").Str})
		mutate(t, old.as("ada"), "addReply", vars{"postId": held.Get("post").Str, "replyToId": held.Get("id").Str, "body": "late"})
		assert.Contains(t, to.importText(from.export()), "its parent is held")
		assert.JSONEq(t, `[["late"]]`, shownReplies(t, to.serve()))
	})
}

// shownReplies lists each reply's body with its parent's, once a guest has found no held text by any route.
func shownReplies(t *testing.T, server server) string {
	t.Helper()
	post := server.Must(t, `{ post(key: "p") { transcript conversations { nodes { root { body } transcript } }
		replies(order: OLDEST_FIRST) { nodes { body replyTo { body } ancestors { body } conversation { root { body } } } } } }`, nil).Get("post")
	require.NotContains(t, post.Raw, "held")
	return post.Get("replies.nodes.#.[body,replyTo.body]").Raw
}

func TestAPostWithOnlyHeldRepliesStaysUnlistedThroughAnExport(t *testing.T) {
	onEachStack(t, func(t *testing.T, to *site) {
		const page, listed = "https://blog.example/page", "{ posts { totalCount } }"
		from := newSite(t, sqlite)
		source := from.serve("PARLEY_POST_KEY_PREFIXES=https://blog.example/")
		mutate(t, source.as("root"), "setBlockedWords", vars{"words": []string{"spam"}})
		mutate(t, source.as("tom"), "addReply", vars{"postKey": page, "body": "spam"})

		to.importText(from.export())

		server := to.serve()
		assert.Zero(t, server.Must(t, listed, nil).Get("posts.totalCount").Int())
		held := server.as("root").Must(t, "{ reviewQueue { nodes { message { id } } } }", nil).Get("reviewQueue.nodes.0.message.id").Str
		mutate(t, server.as("root"), "approveMessage", vars{"messageId": held})
		assert.EqualValues(t, 1, server.Must(t, listed, nil).Get("posts.totalCount").Int())
	})
}
