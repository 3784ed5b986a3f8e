package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

const (
	messageUpdated    = "MessageUpdated"
	messagesDeleted   = "MessagesDeleted"
	notificationAdded = "NotificationAdded"
)

func (e Event) adds() bool {
	return e.Type == "CommentAdded" || e.Type == "ReplyAdded" || e.Type == "DirectMessageAdded"
}

func (e Event) same(other Event) bool {
	return e.Type == other.Type && slices.EqualFunc(e.Items, other.Items, func(a, b Item) bool { return a.ID == b.ID })
}

func (c *checker) subjects(event Event) []*message {
	var subjects []*message
	for _, item := range event.Items {
		if msg := c.byID[item.ID]; msg != nil {
			subjects = append(subjects, msg)
		}
	}
	return subjects
}

// mergeFeeds rebuilds each stream's log from all that its subscribers received. They must agree on what each cursor is.
func (c *checker) mergeFeeds() map[string][]Event {
	byCursor := map[string]map[string]Event{}
	each(&c.history.Feeds, func(feed Feed) {
		if byCursor[feed.Stream] == nil {
			byCursor[feed.Stream] = map[string]Event{}
		}
		for _, event := range feed.Events {
			if known, ok := byCursor[feed.Stream][event.Cursor]; ok && !known.same(event) {
				c.report(Reordered, event.Span, fmt.Sprintf("cursor %s of %s is two different events", event.Cursor, feed.Stream),
					slices.Concat(c.subjects(known), c.subjects(event))...)
			}
			byCursor[feed.Stream][event.Cursor] = event
		}
	})
	logs := map[string][]Event{}
	for stream, events := range byCursor {
		logs[stream] = slices.SortedFunc(maps.Values(events), func(a, b Event) int { return cmp.Compare(a.Cursor, b.Cursor) })
	}
	return logs
}

// checkFeed requires a subscriber to have received an unbroken run of its stream's log.
func (c *checker) checkFeed(feed Feed) {
	log, last := c.logs[feed.Stream], feed.After
	for _, event := range feed.Events {
		where := fmt.Sprintf("a subscriber to %s on %s", feed.Stream, event.Node)
		if event.Cursor <= last {
			c.report(Repeated, event.Span, fmt.Sprintf("%s got %s after %s", where, event.Cursor, last), c.subjects(event)...)
			continue
		}
		for ; log[0].Cursor < event.Cursor; log = log[1:] {
			if missed := log[0]; missed.Cursor > last && !c.withdrawn(missed, event.Span) {
				c.report(Lost, event.Span, fmt.Sprintf("%s went from %s to %s without %s %s",
					where, last, event.Cursor, missed.Type, missed.Cursor), c.subjects(missed)...)
			}
		}
		for _, item := range event.Items {
			c.shown(item, event.Span, where)
		}
		last = event.Cursor
	}
}

// withdrawn reports whether an event announced a notification that may be gone, leaving nothing to replay.
func (c *checker) withdrawn(event Event, read Span) bool {
	return event.Type == notificationAdded && !slices.ContainsFunc(c.subjects(event), func(msg *message) bool {
		return read.precedes(msg.listed.ends.or(msg.unmentioned))
	})
}
