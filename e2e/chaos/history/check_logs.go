package history

import (
	"fmt"
	"slices"
)

const added = "an addition"

// announcement is one kind of news about one message in one stream.
type announcement struct {
	stream, news string
	about        *message
}

// checkLogs requires the streams to announce each write once, to the right people, in the order of the lists.
func (c *checker) checkLogs() {
	counts, owed := c.announcementsMade(), c.announcementsOwed()
	for a := range counts {
		if _, ok := owed[a]; !ok {
			c.report(Leaked, a.about.sent, fmt.Sprintf("%s announces %s of %s, which is not its business", a.stream, a.news, a.about.tag), a.about)
		}
	}
	imported := map[string]bool{}
	for _, msg := range c.ordered {
		imported[msg.Place] = imported[msg.Place] || msg.imported
	}
	for a, times := range owed {
		what := fmt.Sprintf("%s announces %s of %s %d times, not %d to %d", a.stream, a.news, a.about.tag, counts[a], times.least, times.most)
		switch {
		case counts[a] > times.most:
			c.report(Repeated, a.about.sent, what, a.about)
		// An import expires cursors, so nobody need have seen the events just before it.
		case counts[a] < times.least && c.logs[a.stream] != nil && !imported[a.stream]:
			c.report(Lost, a.about.sent, what, a.about)
		}
	}
	for stream, log := range c.logs {
		c.checkLogOrder(stream, log)
	}
}

func (c *checker) announcementsMade() map[announcement]int {
	counts := map[announcement]int{}
	for stream, log := range c.logs {
		for _, event := range log {
			news := event.Type
			if event.adds() {
				news = added
			}
			for _, msg := range c.subjects(event) {
				counts[announcement{stream, news, msg}]++
			}
		}
	}
	return counts
}

func (c *checker) announcementsOwed() map[announcement]bounds {
	owed := map[announcement]bounds{}
	once := func(a announcement, surely, possibly bool) {
		times := owed[a]
		times.include(surely, possibly)
		owed[a] = times
	}
	for _, msg := range c.ordered {
		begins, ends := msg.listed.begins, msg.listed.ends
		if !begins.possible() || msg.imported {
			continue
		}
		for _, stream := range msg.streams() {
			once(announcement{stream, added, msg}, begins.certain(), true)
			once(announcement{stream, messagesDeleted, msg}, begins.certain() && ends.certain(), ends.possible())
			owed[announcement{stream, messageUpdated, msg}] = msg.updates()
		}
	}
	for user, reminders := range c.reminders {
		for msg, r := range reminders {
			if r.exists.begins.possible() {
				once(announcement{ViewerStream(user), notificationAdded, msg}, r.exists.begins.certain() && !r.exists.ends.possible(), true)
			}
		}
	}
	return owed
}

// updates is how often a message's edits may be announced: each attempt can count, and none does while it is held.
func (m *message) updates() bounds {
	var times bounds
	for version, edit := range m.versions {
		if version > 0 {
			times.include(edit.effect().certain() && m.listed.begins.precedes(edit.Span), false)
			times.most += edit.Attempts
		}
	}
	return times
}

func (c *checker) checkLogOrder(stream string, log []Event) {
	newest, deleted := map[string]*message{}, map[*message]bool{}
	for _, event := range log {
		for _, msg := range c.subjects(event) {
			if deleted[msg] && event.Type != messagesDeleted {
				c.report(Reordered, event.Span, fmt.Sprintf("%s announces %s of %s after its deletion", stream, event.Type, msg.tag), msg)
			}
			deleted[msg] = deleted[msg] || event.Type == messagesDeleted
			if !event.adds() {
				continue
			}
			list := fmt.Sprint(slices.Sorted(slices.Values(msg.streams())))
			if last := newest[list]; last != nil && last.compare(msg) > 0 {
				c.report(Reordered, event.Span, fmt.Sprintf("%s announces %s after %s, and lists it before", stream, msg.tag, last.tag), msg, last)
			}
			newest[list] = msg
		}
	}
}
