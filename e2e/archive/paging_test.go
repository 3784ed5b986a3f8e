package archive

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
)

// A list is a connection of a post or a room, with each node seen through one of its fields.
type list struct {
	server
	owner, key, connection, field string
}

func (l list) page(t *testing.T, args string) gjson.Result {
	t.Helper()
	return l.Must(t, fmt.Sprintf(`{ owner: %s(key: %q) { list: %s(%s) {
		totalCount nodes { value: %s } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } } }`,
		l.owner, l.key, l.connection, args, l.field), nil).Get("owner.list")
}

func values(page gjson.Result) []string { return testclient.Strings(page.Get("nodes.#.value")) }

// forwards walks to the end of the list. Every page must give the total.
func (l list) forwards(t *testing.T, args string, total int) (all []string) {
	t.Helper()
	for cursor, more := "", true; more; {
		page := l.page(t, fmt.Sprintf("%s, first: 100, after: %q", args, cursor))
		require.EqualValues(t, total, page.Get("totalCount").Int())
		all, cursor, more = append(all, values(page)...), page.Get("pageInfo.endCursor").Str, page.Get("pageInfo.hasNextPage").Bool()
	}
	return all
}

func (l list) backwards(t *testing.T, args string) (all []string) {
	t.Helper()
	for cursor, more := "", true; more; {
		page := l.page(t, fmt.Sprintf("%s, last: 97, before: %q", args, cursor))
		all, cursor, more = append(values(page), all...), page.Get("pageInfo.startCursor").Str, page.Get("pageInfo.hasPreviousPage").Bool()
	}
	return all
}

// checkWalks walks the list in both directions and both orders.
func (l list) checkWalks(t *testing.T, oldestFirst []string) {
	t.Helper()
	for order, want := range map[string][]string{"OLDEST_FIRST": oldestFirst, "NEWEST_FIRST": reversed(oldestFirst)} {
		require.Equal(t, want, l.forwards(t, "order: "+order, len(want)), order)
		require.Equal(t, want, l.backwards(t, "order: "+order), order)
	}
}

// checkAround centres a page of five on some of the list's IDs.
func (l list) checkAround(t *testing.T, oldestFirst []string) {
	t.Helper()
	for i := 2; i < len(oldestFirst)-2; i += 131 {
		want := oldestFirst[i-2 : i+3]
		require.Equal(t, want, values(l.page(t, fmt.Sprintf("order: OLDEST_FIRST, first: 5, around: %q", oldestFirst[i]))))
		require.Equal(t, reversed(want), values(l.page(t, fmt.Sprintf("order: NEWEST_FIRST, first: 5, around: %q", oldestFirst[i]))))
	}
}

func reversed(items []string) []string {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// A message is a line of a file, read without any of Parley's code.
type message struct {
	id, replyTo, author, body string
	at                        time.Time
}

// messagesOf returns a place's messages in time order, ties in file order.
func messagesOf(file string, place gjson.Result) []message {
	var messages []message
	users := byField(records(file, "user"), "id")
	for _, r := range records(file, "reply", "comment") {
		if cmp.Or(r.Get("post").Str, r.Get("room").Str) == place.Get("id").Str {
			author := users[r.Get("author").Str].Get("name").Str
			messages = append(messages, message{r.Get("id").Str, r.Get("replyTo").Str, author, r.Get("body").Str, r.Get("createdAt").Time()})
		}
	}
	slices.SortStableFunc(messages, func(a, b message) int { return a.at.Compare(b.at) })
	return messages
}

const messageFields = "id body createdAt author { name }"

// identify checks a list's contents against the file's, and returns the ID that the server gives each message.
func (l list) identify(t *testing.T, want []message) []string {
	t.Helper()
	l.field = "__typename " + messageFields
	var ids []string
	for cursor := ""; len(ids) < len(want); {
		page := l.page(t, fmt.Sprintf("order: OLDEST_FIRST, first: 100, after: %q", cursor))
		require.NotEmpty(t, page.Get("nodes").Array())
		for _, node := range page.Get("nodes").Array() {
			m := want[len(ids)]
			require.Equal(t, []any{m.author, m.body, m.at.UnixMicro()},
				[]any{node.Get("author.name").Str, node.Get("body").Str, node.Get("createdAt").Time().UnixMicro()}, m.id)
			ids = append(ids, node.Get("id").Str)
		}
		cursor = page.Get("pageInfo.endCursor").Str
	}
	return ids
}
