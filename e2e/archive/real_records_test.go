package archive

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
)

// smallWindow puts the edge of what Redis holds inside every list.
const smallWindow = "PARLEY_CACHE_WINDOW=450"

func TestRealRoomsPageAsTheirFilesSay(t *testing.T) {
	for name, comments := range map[string]int{"chat-twitch-2019.jsonl": 4933, "chat-bilibili-danmaku.jsonl": 3546} {
		t.Run(name, func(t *testing.T) {
			path := realFile(t, name)
			onEachStack(t, func(t *testing.T, s *site) {
				require.Equal(t, tally{comments, 0, 0}, s.importFile(path).tallies()["comment"])
				server, file := s.serve(smallWindow), read(t, path)
				for _, room := range records(file, "room") {
					want, l := messagesOf(file, room), list{server, "room", room.Get("key").Str, "comments", "id"}
					ids := l.identify(t, want)
					l.checkWalks(t, ids)
					l.checkAround(t, ids)
					l.checkInstants(t, want, ids)
					l.checkNumberedPages(t, "", reversed(ids))
					middle := want[len(want)/2].at
					l.checkNumberedPages(t, fmt.Sprintf("at: %q", middle.Format(time.RFC3339Nano)), reversed(ids[:countThrough(want, middle)]))
				}
			})
		})
	}
}

func countThrough(messages []message, at time.Time) (count int) {
	for _, m := range messages {
		if !m.at.After(at) {
			count++
		}
	}
	return count
}

// checkInstants starts pages at the times of some comments, and just after.
func (l list) checkInstants(t *testing.T, want []message, ids []string) {
	t.Helper()
	for i := 0; i < len(want); i += 173 {
		for _, at := range []time.Time{want[i].at, want[i].at.Add(time.Microsecond)} {
			args := fmt.Sprintf("first: 50, at: %q, order: ", at.Format(time.RFC3339Nano))
			back, on := reversed(ids[:countThrough(want, at)]), ids[countThrough(want, at.Add(-time.Microsecond)):]
			require.Equal(t, back[:min(len(back), 50)], values(l.page(t, args+"NEWEST_FIRST")))
			require.Equal(t, on[:min(len(on), 50)], values(l.page(t, args+"OLDEST_FIRST")))
		}
	}
}

func (l list) checkNumberedPages(t *testing.T, args string, newestFirst []string) {
	t.Helper()
	pages := slices.Collect(slices.Chunk(newestFirst, 100))
	for i, want := range pages {
		page := l.Must(t, fmt.Sprintf(`{ room(key: %q) { commentPage(page: %d, pageSize: 100 %s) { totalCount hasNextPage nodes { value: id } } } }`,
			l.key, i+1, args), nil).Get("room.commentPage")
		require.Equal(t, want, values(page))
		require.EqualValues(t, len(newestFirst), page.Get("totalCount").Int())
		require.Equal(t, i+1 < len(pages), page.Get("hasNextPage").Bool())
	}
}

// A thread is a post's replies as its file has them, under the server's IDs.
type thread struct {
	post    message
	replies map[string]message
	// conversations holds each root's replies in time order.
	conversations map[string][]string
	roots         []string
}

func newThread(post message, replies []message, ids []string) thread {
	th, idOf := thread{post: post, replies: map[string]message{}, conversations: map[string][]string{}}, map[string]string{}
	for i, reply := range replies {
		idOf[reply.id] = ids[i]
	}
	for i, reply := range replies {
		reply.replyTo = idOf[reply.replyTo]
		th.replies[ids[i]] = reply
	}
	for _, id := range ids {
		root := append(th.ancestors(id), id)[0]
		if th.conversations[root] = append(th.conversations[root], id); root == id {
			th.roots = append(th.roots, id)
		}
	}
	return th
}

func (th thread) ancestors(id string) []string {
	parent := th.replies[id].replyTo
	if parent == "" {
		return []string{}
	}
	return append(th.ancestors(parent), parent)
}

func (th thread) answered(id string) message {
	if parent, found := th.replies[th.replies[id].replyTo]; found {
		return parent
	}
	return th.post
}

func TestEveryRealConversationIsAsItsFileSays(t *testing.T) {
	path := realFile(t, "threads-reddit.jsonl")
	onEachStack(t, func(t *testing.T, s *site) {
		require.Equal(t, tally{1428, 0, 0}, s.importFile(path).tallies()["reply"])
		server, file := s.serve(smallWindow), read(t, path)
		post := records(file, "post")[0]
		want, replies := messagesOf(file, post), list{server, "post", post.Get("key").Str, "replies", "id"}
		ids := replies.identify(t, want)
		replies.checkWalks(t, ids)
		replies.checkAround(t, ids)

		author := byField(records(file, "user"), "id")[post.Get("author").Str].Get("name").Str
		th := newThread(message{author: author, body: post.Get("body").Str, at: post.Get("createdAt").Time()}, want, ids)
		require.Len(t, th.roots, 535)
		conversations := list{server, "post", post.Get("key").Str, "conversations", "id"}
		conversationIDs := conversations.forwards(t, "order: OLDEST_FIRST", len(th.roots))
		conversations.checkWalks(t, conversationIDs)
		assert.ElementsMatch(t, conversationIDs, conversations.forwards(t, "order: MOST_LIKED", len(th.roots)))
		require.Len(t, conversationIDs, len(th.roots))
		for i, id := range conversationIDs {
			th.checkConversation(t, server, id, th.roots[i])
		}
	})
}

func (th thread) checkConversation(t *testing.T, server server, id, root string) {
	t.Helper()
	const query = `query($id: ID!, $after: String, $size: Int!) { conversation(id: $id) {
		root { id } participants(first: 100) { name } transcript(first: 1000)
		replies(first: $size, after: $after) { totalCount pageInfo { endCursor } nodes { id replyToUser { name } ancestors { id } } } } }`
	want := th.conversations[root]
	var got gjson.Result
	for page := range slices.Chunk(want, 25) {
		got = server.Must(t, query, vars{"id": id, "size": 25, "after": got.Get("replies.pageInfo.endCursor").Str}).Get("conversation")
		require.Equal(t, page, testclient.Strings(got.Get("replies.nodes.#.id")))
		for i, node := range got.Get("replies.nodes").Array() {
			require.Equal(t, th.ancestors(page[i]), testclient.Strings(node.Get("ancestors.#.id")))
			require.Equal(t, th.answered(page[i]).author, node.Get("replyToUser.name").Str)
		}
	}
	participants := []string{}
	transcript := []string{fmt.Sprintf("[%s] %s: %s", th.post.at.UTC().Format(time.DateTime), th.post.author, th.post.body)}
	for _, id := range want {
		reply := th.replies[id]
		transcript = append(transcript, fmt.Sprintf("[%s] %s replied to %s: %s", reply.at.UTC().Format(time.DateTime), reply.author, th.answered(id).author, reply.body))
		if reply.author != "" && !slices.Contains(participants, reply.author) {
			participants = append(participants, reply.author)
		}
	}
	require.Equal(t, root, got.Get("root.id").Str)
	require.EqualValues(t, len(want), got.Get("replies.totalCount").Int())
	require.Equal(t, participants[:min(len(participants), 100)], testclient.Strings(got.Get("participants.#.name")))
	require.Equal(t, transcript, testclient.Strings(got.Get("transcript")))
}
