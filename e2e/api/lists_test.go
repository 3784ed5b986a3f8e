package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
)

// A list is a Relay connection as one person reads it.
type list struct {
	reader person
	parent string // a selection with %s where the connection goes
	field  string
	fixed  string // arguments that every page has
}

type page struct {
	IDs, Cursors         []string
	HasPrevious, HasNext bool
	Total                int
}

var pagingTypes = map[string]string{
	"first": "Int", "last": "Int", "after": "String", "before": "String", "at": "DateTime", "around": "ID",
}

func (p person) listOf(typeName, id, field, fixed string) list {
	return list{p, fmt.Sprintf("node(id: %q) { ... on %s { %%s } }", id, typeName), field, fixed}
}

func (p person) roomComments(room, order string) list {
	return p.listOf("Room", room, "comments", "order: "+order)
}

func (p person) viewerList(field string) list { return list{p, "viewer { %s }", field, ""} }

func (p person) rootList(field, fixed string) list { return list{p, "%s", field, fixed} }

func (l list) query(args vars) string {
	var declared, passed []string
	for _, name := range slices.Sorted(maps.Keys(args)) {
		declared = append(declared, "$"+name+": "+pagingTypes[name])
		passed = append(passed, name+": $"+name)
	}
	connection := "list: " + l.field + parenthesized(append(passed, l.fixed)) + ` {
		edges { cursor node { id } } nodes { id } totalCount
		pageInfo { hasPreviousPage hasNextPage startCursor endCursor }
	}`
	return "query" + parenthesized(declared) + " { " + fmt.Sprintf(l.parent, connection) + " }"
}

func parenthesized(items []string) string {
	if joined := strings.Join(items, " "); joined != "" {
		return "(" + joined + ")"
	}
	return ""
}

// page reads one page, and checks that its edges, nodes and page info agree.
func (l list) page(t testclient.T, args vars) page {
	t.Helper()
	connection := l.reader.Must(t, l.query(args), args).Get("@dig:list|0")
	require.True(t, connection.IsObject(), "%s is not there", l.field)
	got := page{
		IDs:         testclient.Strings(connection.Get("edges.#.node.id")),
		Cursors:     testclient.Strings(connection.Get("edges.#.cursor")),
		HasPrevious: connection.Get("pageInfo.hasPreviousPage").Bool(),
		HasNext:     connection.Get("pageInfo.hasNextPage").Bool(),
		Total:       int(connection.Get("totalCount").Int()),
	}
	assertList(t, connection.Get("nodes.#.id"), got.IDs...)
	ends := connection.Get("[pageInfo.startCursor,pageInfo.endCursor]")
	if len(got.IDs) == 0 {
		assertJSONf(t, ends, "[null, null]")
	} else {
		assertList(t, ends, got.start(), got.end())
	}
	return got
}

func (p page) start() string { return p.Cursors[0] }
func (p page) end() string   { return p.Cursors[len(p.Cursors)-1] }

func (l list) ids(t testclient.T) []string {
	t.Helper()
	return l.forward(t, 100)
}

// forward walks the list from its start.
func (l list) forward(t testclient.T, size int) []string {
	t.Helper()
	got := l.page(t, vars{"first": size})
	ids := got.IDs
	for got.HasNext {
		require.Len(t, got.IDs, size)
		got = l.page(t, vars{"first": size, "after": got.end()})
		require.NotEmpty(t, got.IDs, "the page before promised more")
		require.NotContains(t, ids, got.IDs[0])
		ids = append(ids, got.IDs...)
	}
	return ids
}

// backward walks the list from its end, and returns it in the list's order.
func (l list) backward(t testclient.T, size int) []string {
	t.Helper()
	got := l.page(t, vars{"last": size})
	ids := got.IDs
	for got.HasPrevious {
		require.Len(t, got.IDs, size)
		got = l.page(t, vars{"last": size, "before": got.start()})
		require.NotEmpty(t, got.IDs, "the page after promised more")
		require.NotContains(t, ids, got.IDs[0])
		ids = slices.Concat(got.IDs, ids)
	}
	return ids
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}
