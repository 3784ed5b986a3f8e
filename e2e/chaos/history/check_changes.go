package history

import (
	"fmt"
	"slices"
	"strings"
)

// Change is an entry of the change log. Place is the name of one that the history covers, or else empty.
type Change struct{ Cursor, Type, Place, MessageID string }

// ChangeReader is what one client got of the change log, from its start to the end of the run.
type ChangeReader struct {
	Name    string
	Changes []Change
}

// Delivery is one webhook request.
type Delivery struct {
	Changes  []Change
	Accepted bool
}

// checkChangeLog holds the log to the writes, and each of its readers to the log.
func (c *checker) checkChangeLog() {
	log := c.history.ChangeLog
	if log == nil {
		return
	}
	c.checkChangeCounts(log)
	c.checkChangeOrder(log)
	each(&c.history.ChangeReaders, func(reader ChangeReader) {
		if !slices.Equal(reader.Changes, log) {
			c.report(Lost, Span{}, fmt.Sprintf("%s got %d changes, which are not the log's %d", reader.Name, len(reader.Changes), len(log)))
		}
	})
	c.checkDeliveries(log)
}

func (c *checker) checkChangeCounts(log []Change) {
	counts := map[*message]map[string]int{}
	for _, change := range log {
		switch msg := c.byID[change.MessageID]; {
		case msg != nil && counts[msg] == nil:
			counts[msg] = map[string]int{change.Type: 1}
		case msg != nil:
			counts[msg][change.Type]++
		case change.Place != "" && change.Type == "message.added" && !slices.ContainsFunc(c.ordered, (*message).vanished):
			c.report(Unexpected, Span{}, fmt.Sprintf("the change log adds %s to %s, which nobody wrote", change.MessageID, change.Place))
		}
	}
	for _, msg := range c.ordered {
		if msg.To != "" && counts[msg] != nil {
			c.report(Leaked, msg.sent, "the change log names a direct message", msg)
		}
		if msg.To != "" || msg.id == "" {
			continue
		}
		for what, times := range msg.changesOwed() {
			if count := counts[msg][what]; !times.allow(count) {
				c.report(Miscounted, msg.sent, fmt.Sprintf("the change log has %s of %s %d times, not %d to %d", what, msg.tag, count, times.least, times.most), msg)
			}
		}
	}
}

func (m *message) changesOwed() map[string]bounds {
	var added, held, deleted, edited, liked, reacted bounds
	added.include(m.listed.begins.certain() && !m.imported, m.listed.begins.possible() && !m.imported)
	held.include(m.Held && m.sent.certain(), m.Held)
	deleted.include(m.sent.certain() && m.listed.ends.certain(), m.listed.ends.possible())
	for version, edit := range m.versions {
		if version > 0 {
			edited.include(edit.effect().certain(), false)
			edited.most += edit.Attempts
		}
	}
	for _, like := range m.likes {
		liked.include(like.begins.certain(), like.begins.possible())
	}
	for _, reaction := range m.reactions {
		reacted.include(reaction.begins.certain(), reaction.begins.possible())
	}
	return map[string]bounds{
		"message.added": added, "message.held": held, "message.deleted": deleted, "message.edited": edited, "like.added": liked, "reaction.added": reacted,
	}
}

// checkChangeOrder requires a place's additions in the order of its list, and no addition or edit after a deletion.
func (c *checker) checkChangeOrder(log []Change) {
	newest, deleted := map[string]*message{}, map[*message]bool{}
	for i, change := range log {
		if i > 0 && change.Cursor <= log[i-1].Cursor {
			c.report(Repeated, Span{}, fmt.Sprintf("the change log has %s after %s", change.Cursor, log[i-1].Cursor))
		}
		msg := c.byID[change.MessageID]
		if msg == nil || !strings.HasPrefix(change.Type, "message.") {
			continue
		}
		if deleted[msg] {
			c.report(Reordered, msg.sent, fmt.Sprintf("the change log has %s of %s after its deletion", change.Type, msg.tag), msg)
		}
		if deleted[msg] = change.Type == "message.deleted"; change.Type != "message.added" || msg.createdAt == "" {
			continue
		}
		if last := newest[msg.Place]; last != nil && last.compare(msg) > 0 {
			c.report(Reordered, msg.sent, fmt.Sprintf("the change log adds %s after %s, which is listed later", msg.tag, last.tag), msg, last)
		}
		newest[msg.Place] = msg
	}
}

// checkDeliveries lets a request repeat changes, but never start beyond the first that has yet to be accepted.
func (c *checker) checkDeliveries(log []Change) {
	accepted := 0
	for _, delivery := range c.history.Deliveries.All() {
		if accepted >= len(log) {
			return
		}
		start := slices.Index(log, delivery.Changes[0])
		end := min(start+len(delivery.Changes), len(log))
		if start < 0 || start > accepted || !slices.Equal(delivery.Changes[:end-start], log[start:end]) {
			c.report(Reordered, Span{}, fmt.Sprintf("after %d accepted changes, a webhook has %d from %v", accepted, len(delivery.Changes), delivery.Changes[0]))
			return
		}
		if delivery.Accepted {
			accepted = max(accepted, end)
		}
	}
	if accepted < len(log) {
		c.report(Lost, Span{}, fmt.Sprintf("the webhook got %d of %d changes", accepted, len(log)))
	}
}
