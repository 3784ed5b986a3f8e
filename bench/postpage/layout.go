package postpage

import (
	"fmt"
	"strings"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
)

// ReplyFragment is what a client shows of a reply.
const ReplyFragment = `fragment Reply on Reply { ` + messageFields + ` }`

const (
	messageFields = `id body createdAt editedAt isDeleted author { id name avatarUrl } likeCount viewerHasLiked`
	maxThreads    = 20
	maxMessages   = 1 + maxThreads*chatter.ThreadSize
)

// Replies is as many as one page shows.
const Replies = maxMessages - 1

var query = load.NewOperation(`query($post: ID!) { post(id: $post) { ` + messageFields + ` viewerCanModerate
	replies(first: 0) { totalCount }
	conversations(first: 20) { totalCount nodes {
		id root { ...Reply } replies(first: 3, includeRoot: false) { totalCount nodes { ...Reply } } } } } } ` + ReplyFragment)

// field is a part of the page that differs by viewer, or changes.
type field string

const (
	likeCount         field = "likeCount"
	viewerHasLiked    field = "viewerHasLiked"
	viewerCanModerate field = "viewerCanModerate"
	totalCount        field = "totalCount"
)

// slot is where a field's value goes, after the fixed text that precedes it.
type slot struct {
	before  string
	field   field
	message int // an index into the discussion
}

// layout is the answer to query, written from the made-up site and not copied from a server.
type layout struct {
	slots []slot
	end   string
}

func newLayout(d chatter.Discussion) layout {
	var l layout
	l.print(`{"data":{"post":{`)
	l.message(d, 0)
	l.print(`,`)
	l.slot(viewerCanModerate, 0)
	l.print(`,"replies":{`)
	l.slot(totalCount, 0)
	threads := (len(d) - 1 + chatter.ThreadSize - 1) / chatter.ThreadSize
	l.print(`},"conversations":{"totalCount":%d,"nodes":[`, threads)
	for thread := threads - 1; thread >= 0; thread-- {
		l.thread(d, chatter.Root(thread))
	}
	l.endList()
	l.print(`}}}}`)
	return l
}

func (l *layout) thread(d chatter.Discussion, root int) {
	l.print(`{"id":"conversation%s","root":{`, strings.TrimPrefix(d[root].ID, "reply"))
	l.message(d, root)
	l.print(`},"replies":{`)
	l.slot(totalCount, root)
	l.print(`,"nodes":[`)
	for i := root + 1; i < min(root+chatter.ThreadSize, len(d)); i++ {
		l.print(`{`)
		l.message(d, i)
		l.print(`},`)
	}
	l.endList()
	l.print(`}},`)
}

func (l *layout) message(d chatter.Discussion, i int) {
	m := d[i]
	l.print(`"id":"%s","body":"%s","createdAt":"%s","editedAt":null,"isDeleted":false,`, m.ID, m.Body, m.CreatedAt.Format(chatter.TimeFormat))
	l.print(`"author":{"id":"%s","name":"%s","avatarUrl":null},`, chatter.UserID(chatter.Subject(m.Author)), chatter.Name(m.Author))
	l.slot(likeCount, i)
	l.print(`,`)
	l.slot(viewerHasLiked, i)
}

func (l *layout) print(format string, args ...any) { l.end += fmt.Sprintf(format, args...) }

func (l *layout) endList() { l.end = strings.TrimSuffix(l.end, ",") + "]" }

func (l *layout) slot(f field, message int) {
	l.print(`"%s":`, f)
	l.slots, l.end = append(l.slots, slot{l.end, f, message}), ""
}
