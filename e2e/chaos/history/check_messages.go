package history

import (
	"fmt"
	"slices"
)

// identifyMessages learns each message's ID and time from wherever it was shown.
// One tag under two IDs is a message that was written twice.
func (c *checker) identifyMessages() {
	each(&c.history.Writes, func(w Write) {
		if w.Action == Send && w.Refusal == "" {
			c.bind(c.messages[w.Message], w.Result.ID, w.Span)
		}
	})
	c.eachPublished(func(item Item, when Span) {
		if tag, _, ok := ParseBody(item.Body); ok && c.messages[tag] != nil {
			c.bind(c.messages[tag], item.ID, when)
		}
	})
	c.eachPublished(c.learnTime)
}

func (c *checker) eachPublished(visit func(Item, Span)) {
	visitAll := func(items []Item, when Span) {
		for _, item := range items {
			visit(item, when)
		}
	}
	each(&c.history.Writes, func(w Write) {
		if w.Refusal == "" && w.Action == Send && !w.Draft.Held {
			visit(w.Result, w.Span)
		}
	})
	each(&c.history.Walks, func(walk Walk) {
		for _, page := range walk.Pages {
			visitAll(page.Items, page.Span)
		}
	})
	each(&c.history.Views, func(view View) {
		for _, reply := range view.Replies {
			visit(reply.Item, view.Span)
		}
	})
	each(&c.history.Feeds, func(feed Feed) {
		for _, event := range feed.Events {
			visitAll(event.Items, event.Span)
		}
	})
}

func (c *checker) bind(msg *message, id string, when Span) {
	if c.byID[id] != nil {
		return
	}
	c.byID[id] = msg
	if msg.id != "" {
		c.report(Repeated, when, fmt.Sprintf("%s was stored twice, as %s and as %s", msg.tag, msg.id, id), msg)
		return
	}
	msg.id = id
}

func (c *checker) learnTime(item Item, when Span) {
	msg := c.byID[item.ID]
	if msg == nil || msg.id != item.ID || item.CreatedAt == "" {
		return
	}
	if msg.createdAt != "" && msg.createdAt != item.CreatedAt {
		c.report(Reordered, when, fmt.Sprintf("%s moved from %s to %s", msg.tag, msg.createdAt, item.CreatedAt), msg)
	}
	msg.createdAt = item.CreatedAt
}

// shown checks one appearance of a message, and returns the message if it is known.
func (c *checker) shown(item Item, read Span, where string) *message {
	msg := c.byID[item.ID]
	if msg == nil {
		if item.Body != "" || !slices.ContainsFunc(c.ordered, (*message).vanished) {
			c.report(Unexpected, read, fmt.Sprintf("%s shows %s %q, which nobody wrote", where, item.ID, item.Body))
		}
		return nil
	}
	if kind, fault := msg.judge(item.Body, read); fault != "" {
		c.report(kind, read, fmt.Sprintf("%s shows %s as %q, %s", where, msg.tag, item.Body, fault), msg)
	}
	return msg
}

// vanished reports whether a message may have been written and purged without anyone learning its ID.
func (m *message) vanished() bool { return m.id == "" && m.sent.possible() && m.listed.ends.possible() }

// judge says what is wrong, if anything, with a read that showed this body.
func (m *message) judge(body string, read Span) (Kind, string) {
	if body == "" {
		if read.precedes(m.listed.ends) {
			return Lost, "though nobody had deleted it"
		}
		return "", ""
	}
	tag, version, _ := ParseBody(body)
	written, known := m.versions[version]
	switch {
	case tag != m.tag || !known || read.precedes(written.effect()):
		return Unexpected, "which was refused or never written"
	case m.listed.ends.precedes(read):
		return Stale, "after its deletion was acknowledged"
	case m.overwritten(written, read):
		return Stale, "after a later edit was acknowledged"
	}
	return "", ""
}

func (m *message) overwritten(old Write, read Span) bool {
	// An edit has no idempotency key, so an attempt that was given up may still land after a later edit.
	if old.Version > 0 && old.Attempts > 1 {
		return false
	}
	for version, edit := range m.versions {
		if version > old.Version && edit.effect().precedes(read) {
			return true
		}
	}
	return false
}

func (c *checker) checkLookup(l Lookup) {
	msg, where := c.messages[l.Message], fmt.Sprintf("a look-up by %q on %s", l.Reader, l.Node)
	open := life{msg.listed.begins, neverHappened}
	switch {
	case l.Reader == msg.author || msg.To != "" && l.Reader == msg.To:
		open.begins = msg.sent
	case msg.To != "":
		open = unborn
	}
	if msg.Held || msg.To != "" {
		open.ends = msg.listed.ends.perhaps() // what was never public need not leave a trace
	}
	switch {
	case l.Found && !open.possiblyDuring(l.Span):
		c.report(Leaked, l.Span, fmt.Sprintf("%s finds %s, which is not theirs to see", where, msg.tag), msg)
	case l.Found:
		c.shown(l.Item, l.Span, where)
		c.checkLikeCount(msg, l.Likes, l.Span, where)
	case open.throughout(l.Span):
		c.report(Lost, l.Span, fmt.Sprintf("%s does not find %s", where, msg.tag), msg)
	}
}
