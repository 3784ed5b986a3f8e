package history

import (
	"fmt"
	"slices"
)

// entry is one place in a list. A conversation stands at its root's place while any of its replies remains.
type entry struct {
	*message
	keptBy []*message
}

func (e entry) throughout(read Span) bool {
	return slices.ContainsFunc(e.keptBy, func(m *message) bool { return m.listed.throughout(read) })
}

func (e entry) possiblyDuring(read Span) bool {
	return slices.ContainsFunc(e.keptBy, func(m *message) bool { return m.listed.possiblyDuring(read) })
}

func (m *model) expectedLists() map[string][]entry {
	lists, conversations := map[string][]entry{}, map[Tag][]*message{}
	add := func(list string, msg *message, keptBy ...*message) {
		lists[list] = append(lists[list], entry{msg, keptBy})
	}
	for _, msg := range m.ordered {
		if msg.To != "" {
			add(ChatList(msg.author, msg.To), msg, msg)
			continue
		}
		add(msg.Place, msg, msg)
		if msg.IsReply {
			add(ConversationList(msg.root), msg, msg)
			conversations[msg.root] = append(conversations[msg.root], msg)
		}
	}
	for root, replies := range conversations {
		add(ConversationsList(m.messages[root].Place), m.messages[root], replies...)
	}
	return lists
}

// checkArrivalOrder requires a message to stand after every one that was acknowledged before it was sent.
func (c *checker) checkArrivalOrder() {
	for list, entries := range c.lists {
		entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.imported || e.createdAt == "" })
		slices.SortFunc(entries, func(a, b entry) int { return a.compare(b.message) })
		var lastSent *message
		for _, e := range entries {
			if lastSent != nil && e.listed.begins.precedes(lastSent.listed.begins) {
				c.report(Reordered, lastSent.listed.begins, fmt.Sprintf("in %s, %s (%s) stands before the earlier %s (%s)",
					list, lastSent.tag, lastSent.createdAt, e.tag, e.createdAt), e.message, lastSent)
			}
			if e.listed.begins.possible() && (lastSent == nil || lastSent.listed.begins.Start < e.listed.begins.Start) {
				lastSent = e.message
			}
		}
	}
}

// walker follows one walk.
type walker struct {
	*checker
	Walk
	entries map[*message]entry
	seen    map[*message]bool
	last    *message
}

func (c *checker) checkWalk(walk Walk) {
	w := walker{checker: c, Walk: walk, entries: map[*message]entry{}, seen: map[*message]bool{}}
	for _, e := range c.lists[walk.List] {
		w.entries[e.message] = e
	}
	for i, page := range walk.Pages {
		where := fmt.Sprintf("page %d of %s on %s", i+1, walk.List, page.Node)
		for _, item := range page.Items {
			if msg := c.shown(item, page.Span, where); msg != nil {
				w.step(msg, page.Span, where)
			}
		}
		w.checkTotal(page, where)
	}
	w.checkNoneSkipped()
	w.checkHandOver()
}

func (w *walker) step(msg *message, read Span, where string) {
	switch e := w.entries[msg]; {
	case w.seen[msg]:
		w.report(Repeated, read, fmt.Sprintf("%s lists %s again", where, msg.tag), msg)
	case !e.possiblyDuring(read) && msg.listed.ends.precedes(read):
		w.report(Stale, read, fmt.Sprintf("%s still lists %s", where, msg.tag), msg)
	case !e.possiblyDuring(read):
		w.report(Leaked, read, fmt.Sprintf("%s lists %s, which is held or belongs elsewhere", where, msg.tag), msg)
	case w.last != nil && w.passed(msg):
		w.report(Reordered, read, fmt.Sprintf("%s lists %s after %s", where, msg.tag, w.last.tag), msg, w.last)
	}
	w.seen[msg], w.last = true, msg
}

// passed reports whether the walk has gone beyond a message's place.
func (w *walker) passed(msg *message) bool {
	if w.last == nil || msg.createdAt == "" {
		return false
	}
	return w.NewestFirst == (msg.compare(w.last) > 0)
}

func (w *walker) skipped(msg *message) bool { return !w.seen[msg] && (w.Finished || w.passed(msg)) }

func (w *walker) span() Span { return Span{w.Pages[0].Start, w.Pages[len(w.Pages)-1].End} }

func (w *walker) checkNoneSkipped() {
	for msg, e := range w.entries {
		if w.skipped(msg) && e.throughout(w.span()) {
			w.report(Lost, w.span(), fmt.Sprintf("%d pages of %s, the first from %s, leave out %s",
				len(w.Pages), w.List, w.Pages[0].Node, msg.tag), msg)
		}
	}
}

func (w *walker) checkTotal(page Page, where string) {
	var total bounds
	for _, e := range w.entries {
		total.include(e.throughout(page.Span), e.possiblyDuring(page.Span))
	}
	if !total.allow(page.TotalCount) {
		w.report(Miscounted, page.Span, fmt.Sprintf("%s counts %d, not %d to %d", where, page.TotalCount, total.least, total.most))
	}
}

// checkHandOver requires the first page and the events after its eventCursor to meet with no gap and no overlap.
func (w *walker) checkHandOver() {
	first := w.Pages[0]
	if first.EventCursor == "" {
		return
	}
	onFirstPage := map[string]bool{}
	for _, item := range first.Items {
		onFirstPage[item.ID] = true
	}
	for _, event := range w.logs[w.List] {
		for _, msg := range w.subjects(event) {
			covered := event.Cursor <= first.EventCursor
			where := fmt.Sprintf("%s on %s at %s, given %s of %s at %s,", w.List, first.Node, first.EventCursor, event.Type, msg.tag, event.Cursor)
			switch {
			case event.adds() && covered && w.skipped(msg) && w.span().precedes(msg.listed.ends):
				w.report(Lost, first.Span, where+" leaves it out", msg)
			case event.adds() && !covered && onFirstPage[msg.id]:
				w.report(Repeated, first.Span, where+" lists it already", msg)
			case event.Type == messagesDeleted && covered && onFirstPage[msg.id]:
				w.report(Stale, first.Span, where+" still lists it", msg)
			}
		}
	}
}
