// Package postpage reads and changes the page of a made-up post, and checks every answer. The fixed text must match
// byte for byte. Each count and viewer field must show all that was acknowledged before the request, and nothing
// that had not been sent before the answer. No JSON is decoded, since the servers need the same cores.
package postpage

import (
	"bytes"
	"fmt"
	"strconv"
	"sync"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
)

// Page is one post on one server. It is safe for concurrent use.
type Page struct {
	Discussion chatter.Discussion
	request    []byte
	layout     layout

	mu                 sync.Mutex
	sent, acknowledged tally
}

// tally is the effect of some writes. Its arrays go by a message's index in the discussion.
type tally struct {
	counts
	liked map[int][maxMessages]bool // by user
}

type counts struct{ likes, replies [maxMessages]int32 }

// view is a tally as one user sees it.
type view struct {
	counts
	liked     [maxMessages]bool
	moderates bool
}

// All returns a page for each of the site's posts, none of which may have more than Replies.
func All(site chatter.Site) []*Page {
	var pages []*Page
	for _, d := range site.Discussions() {
		pages = append(pages, &Page{
			Discussion: d, request: query.With("post", d[0].ID), layout: newLayout(d), sent: newTally(d), acknowledged: newTally(d),
		})
	}
	return pages
}

func newTally(d chatter.Discussion) tally {
	t := tally{liked: map[int][maxMessages]bool{}}
	for i, message := range d {
		for _, user := range message.LikedBy {
			t.like(user, i)
		}
		if message.Root != "" {
			t.replies[chatter.Root((i-1)/chatter.ThreadSize)]++
		}
	}
	t.replies[0] = int32(len(d) - 1)
	return t
}

// like reports whether the like is new.
func (t *tally) like(user, message int) bool {
	liked := t.liked[user]
	if liked[message] {
		return false
	}
	liked[message] = true
	t.liked[user] = liked
	t.likes[message]++
	return true
}

func (t *tally) reply(root int) {
	t.replies[0]++
	t.replies[root]++
}

func (p *Page) view(t *tally, user int) view {
	p.mu.Lock()
	defer p.mu.Unlock()
	return view{t.counts, t.liked[user], user == p.Discussion[0].Author}
}

// value is 0 or 1 for a Boolean.
func (v *view) value(s slot) int {
	switch {
	case s.field == likeCount:
		return int(v.likes[s.message])
	case s.field == totalCount:
		return int(v.replies[s.message])
	case s.field == viewerHasLiked && v.liked[s.message], s.field == viewerCanModerate && v.moderates:
		return 1
	default:
		return 0
	}
}

func (f field) isCount() bool { return f == likeCount || f == totalCount }

// Answer is what a user should get while nothing is being written.
func (p *Page) Answer(user int) []byte {
	var answer []byte
	v := p.view(&p.acknowledged, user)
	for _, s := range p.layout.slots {
		if answer = append(answer, s.before...); s.field.isCount() {
			answer = strconv.AppendInt(answer, int64(v.value(s)), 10)
		} else {
			answer = strconv.AppendBool(answer, v.value(s) == 1)
		}
	}
	return append(answer, p.layout.end...)
}

// Read asks for the page as one of chatter.Users.
func (p *Page) Read(conn *load.Conn, user int) error {
	return p.ReadAs(conn, chatter.Token(user), user)
}

// ReadAs sends any token, and expects that user's page.
func (p *Page) ReadAs(conn *load.Conn, token string, user int) error {
	least := p.view(&p.acknowledged, user)
	answer, err := conn.Post(token, p.request)
	if err != nil {
		return err
	}
	most := p.view(&p.sent, user)
	if err := p.check(answer, &least, &most); err != nil {
		return fmt.Errorf("%s, read by user %d: %w", p.Discussion[0].ID, user, err)
	}
	return nil
}

func (p *Page) check(answer []byte, least, most *view) error {
	for _, s := range p.layout.slots {
		if len(answer) < len(s.before) || string(answer[:len(s.before)]) != s.before {
			return fmt.Errorf("the answer has\n%.600s\nin place of\n%s", answer, s.before)
		}
		var got int
		got, answer = cutValue(answer[len(s.before):], s.field)
		if low, high := least.value(s), most.value(s); got < low || got > high {
			return fmt.Errorf("%s of %s is %d, and should be from %d to %d (true is 1)", s.field, p.Discussion[s.message].ID, got, low, high)
		}
	}
	if string(answer) != p.layout.end {
		return fmt.Errorf("the answer ends with\n%.600s\nin place of\n%s", answer, p.layout.end)
	}
	return nil
}

// cutValue returns -1 if text opens with no value.
func cutValue(text []byte, f field) (value int, rest []byte) {
	if f.isCount() {
		value, rest = chatter.CutNumber(text)
		if digits := len(text) - len(rest) - 1; digits > 0 {
			return value, text[digits:]
		}
	} else if rest, found := bytes.CutPrefix(text, []byte("false")); found {
		return 0, rest
	} else if rest, found := bytes.CutPrefix(text, []byte("true")); found {
		return 1, rest
	}
	return -1, text
}
