package history

import (
	"fmt"
	"slices"
)

// reminder is the notification that one message owes one user.
type reminder struct {
	kind   string
	exists life
	read   Span
}

func (r reminder) unread() life { return life{r.exists.begins, r.exists.ends.or(r.read)} }

func (m *model) expectedReminders() map[string]map[*message]reminder {
	all := map[string]map[*message]reminder{}
	for _, msg := range m.ordered {
		for user, kind := range m.audience(msg) {
			if all[user] == nil {
				all[user] = map[*message]reminder{}
			}
			all[user][msg] = reminder{kind, m.reminderLife(msg, user, kind), m.readAt(msg, user, kind)}
		}
	}
	return all
}

// audience gives each user the first kind that fits, by assigning the kinds from last to first.
func (m *model) audience(msg *message) map[string]string {
	kinds := map[string]string{msg.PostOwner: "COMMENT"}
	for _, user := range msg.Mentions {
		kinds[user] = "MENTION"
	}
	if msg.Parent != 0 {
		kinds[m.messages[msg.Parent].author] = "REPLY"
	}
	kinds[msg.To] = "MESSAGE"
	delete(kinds, "")
	delete(kinds, msg.author)
	return kinds
}

func (m *model) reminderLife(msg *message, user, kind string) life {
	exists := msg.listed
	if kind == "MENTION" {
		exists.ends = exists.ends.or(msg.unmentioned)
	}
	switch block := m.block(user, msg.author); {
	case kind == "MESSAGE": // a block refuses the message itself
	case block.throughout(exists.begins):
		return unborn
	case block.possiblyDuring(exists.begins):
		exists.begins = exists.begins.perhaps()
	}
	return exists
}

func (m *model) readAt(msg *message, user, kind string) Span {
	read := neverHappened
	for _, mark := range m.marks[user] {
		through := m.messages[mark.Message]
		alike := mark.Action == ReadThrough && m.audience(through)[user] == kind ||
			mark.Action == ReadChat && kind == "MESSAGE" && through.author == msg.author
		switch {
		case through == msg, alike && msg.listed.begins.precedes(through.listed.begins):
			read = read.or(mark.effect())
		case alike && !through.listed.begins.precedes(msg.listed.begins):
			read = read.or(mark.effect().perhaps())
		}
	}
	return read
}

func (c *checker) checkInbox(inbox Inbox) {
	where := fmt.Sprintf("the inbox of %s on %s", inbox.User, inbox.Node)
	for kind, count := range inbox.Counts {
		var unread bounds
		for _, r := range c.reminders[inbox.User] {
			if r.kind == kind {
				unread.include(r.unread().throughout(inbox.Span), r.unread().possiblyDuring(inbox.Span))
			}
		}
		if !unread.allow(count) {
			c.report(Miscounted, inbox.Span, fmt.Sprintf("%s counts %d of %s, not %d to %d", where, count, kind, unread.least, unread.most))
		}
	}
	seen := c.checkNotifications(inbox, where)
	if inbox.AtRest {
		c.checkInboxAtRest(inbox, seen, where)
	}
}

func (c *checker) checkNotifications(inbox Inbox, where string) map[*message]bool {
	seen := map[*message]bool{}
	for _, n := range inbox.Notifications {
		msg := c.shown(n.Item, inbox.Span, where)
		if msg == nil {
			continue
		}
		what := fmt.Sprintf("%s has a %s for %s", where, n.Kind, msg.tag)
		switch r := c.reminders[inbox.User][msg]; {
		case seen[msg]:
			c.report(Repeated, inbox.Span, what+" twice", msg)
		case r.kind != n.Kind || !r.exists.possiblyDuring(inbox.Span):
			c.report(Miscounted, inbox.Span, what+", which it is not owed", msg)
		case n.IsRead && inbox.precedes(r.read):
			c.report(Lost, inbox.Span, what+" that is read, though nobody marked it", msg)
		case !n.IsRead && r.read.precedes(inbox.Span):
			c.report(Stale, inbox.Span, fmt.Sprintf("%s that is unread, though marked at %s", what, r.read), msg)
		}
		seen[msg] = true
	}
	return seen
}

func (c *checker) checkInboxAtRest(inbox Inbox, seen map[*message]bool, where string) {
	for msg, r := range c.reminders[inbox.User] {
		if !seen[msg] && r.exists.throughout(inbox.Span) {
			c.report(Lost, inbox.Span, fmt.Sprintf("%s has no %s for %s", where, r.kind, msg.tag), msg)
		}
	}
	for kind, count := range inbox.Counts {
		unread := slices.DeleteFunc(slices.Clone(inbox.Notifications), func(n Notification) bool { return n.IsRead || n.Kind != kind })
		if len(unread) != count {
			c.report(Miscounted, inbox.Span, fmt.Sprintf("%s counts %d of %s and lists %d unread", where, count, kind, len(unread)))
		}
	}
}
