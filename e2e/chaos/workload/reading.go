package workload

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/e2e/chaos/history"
	"github.com/parley/parley/internal/testclient"
)

// route is a way through a list.
type route struct {
	newestFirst bool
	backward    bool // by last and before, through the opposite order
	size, pages int
}

var (
	newestPage = route{newestFirst: true, size: 10, pages: 1}
	wholeList  = route{size: 100, pages: math.MaxInt}
)

func (r route) vars(id, cursor string) testclient.Vars {
	vars := testclient.Vars{"id": id, "order": "OLDEST_FIRST"}
	if r.newestFirst != r.backward {
		vars["order"] = "NEWEST_FIRST"
	}
	if r.backward {
		vars["last"], vars["before"] = r.size, cursor
	} else {
		vars["first"], vars["after"] = r.size, cursor
	}
	return vars
}

func (r route) next(connection gjson.Result) (cursor string, more bool) {
	if r.backward {
		return connection.Get("pageInfo.startCursor").Str, connection.Get("pageInfo.hasPreviousPage").Bool()
	}
	return connection.Get("pageInfo.endCursor").Str, connection.Get("pageInfo.hasNextPage").Bool()
}

func (w *worker) browse(ctx context.Context) bool {
	p := pick(w.rand, w.places)
	through := p.list
	switch m := w.published.pick(w.rand, anyMessage); {
	case w.oneIn(6):
		member := w.anyMember()
		through = chat(member, w.memberBesides(member))
	case m != nil && m.place.isPost && w.oneIn(2):
		through = m.conversation
	case p.isPost && w.oneIn(2):
		through = p.conversations()
	}
	w.walk(ctx, through, route{newestFirst: !w.oneIn(4), backward: w.oneIn(4), size: pick(w.rand, []int{3, 10, 25}), pages: 1 + w.rand.IntN(4)})
	return true
}

// rush makes a place popular, since a node takes only those from Redis. The page sizes differ, so no answer is reused.
func (w *worker) rush(ctx context.Context) bool {
	p := pick(w.rand, w.places)
	for size := range 30 {
		w.walk(ctx, p.list, route{newestFirst: true, size: size + 1, pages: 1})
	}
	return true
}

// walk asks a random node for each page, and returns the first page's eventCursor.
func (c caller) walk(ctx context.Context, l list, r route) string {
	walk, reader, cursor := history.Walk{List: l.name, NewestFirst: r.newestFirst}, cmp.Or(l.owner, c.anyReader()), ""
	for more := true; more && len(walk.Pages) < r.pages; walk.Finished = !more {
		a, ok := c.read(ctx, reader, l.document, r.vars(l.id, cursor))
		if !ok {
			return ""
		}
		page := pageOf(a)
		if r.backward {
			slices.Reverse(page.Items)
		}
		walk.Pages = append(walk.Pages, page)
		cursor, more = r.next(a.connection())
	}
	c.History.Walks.Add(walk)
	return walk.Pages[0].EventCursor
}

func (w *worker) numberedPage(ctx context.Context) bool {
	p := pick(w.rand, w.places)
	if p.isPost {
		return false
	}
	if a, ok := w.read(ctx, w.anyReader(), numberedPage, testclient.Vars{"id": p.id}); ok {
		finished := !a.connection().Get("hasNextPage").Bool()
		w.History.Walks.Add(history.Walk{List: p.name, NewestFirst: true, Pages: []history.Page{pageOf(a)}, Finished: finished})
	}
	return true
}

func (a answer) connection() gjson.Result { return either(a.Data, "of.list", "of.chat.list") }

func pageOf(a answer) history.Page {
	connection := a.connection()
	page := history.Page{Span: a.Span, Node: a.node, TotalCount: int(connection.Get("totalCount").Int()), EventCursor: connection.Get("eventCursor").Str}
	for _, node := range connection.Get("nodes").Array() {
		page.Items = append(page.Items, itemOf(either(node, "root", "@this")))
	}
	return page
}

// either returns what is at the first path that exists.
func either(json gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := json.Get(path); found.Exists() {
			return found
		}
	}
	return gjson.Result{}
}

// lookUp has outsiders ask for held and direct messages too, just after someone who may see them.
func (w *worker) lookUp(ctx context.Context) bool {
	m := w.written.pick(w.rand, anyMessage)
	if m == nil {
		return false
	}
	if slices.Contains(w.members, m.author) {
		w.find(ctx, m, m.author)
	}
	w.find(ctx, m, w.anyReader())
	return true
}

func (c caller) find(ctx context.Context, m *message, reader *user) {
	if a, ok := c.read(ctx, reader, lookup, testclient.Vars{"id": m.id}); ok {
		c.noteLookup(a, reader, m.tag, a.Data.Get("node"))
	}
}

func (c caller) noteLookup(a answer, reader *user, tag history.Tag, shown gjson.Result) {
	c.History.Lookups.Add(history.Lookup{
		Span: a.Span, Node: a.node, Reader: reader.name, Message: tag,
		Found: shown.IsObject(), Item: itemOf(shown), Likes: int(shown.Get("likeCount").Int()),
	})
}
