package domain

// TimelineKind picks one of a place's lists of messages.
type TimelineKind int

// The kinds of timelines.
const (
	// AllMessages is every listed message of the place.
	AllMessages TimelineKind = iota
	// Conversations is the root of each conversation that still has a listed reply.
	Conversations
	// MostLiked is Conversations, ordered by the root's likes.
	MostLiked
	// Conversation is the listed replies of one conversation, and Descendants the same without its root.
	Conversation
	Descendants
)

// Timeline names a list of messages.
type Timeline struct {
	Kind  TimelineKind
	Place PlaceID
	// Root is set for Conversation and Descendants.
	Root int64
}

// Cursors returns the timeline's cursors. A reply has the same one in its post and in its conversation.
func (t Timeline) Cursors() Cursors {
	kind := CursorMessages
	switch t.Kind { //nolint:exhaustive // The others list messages.
	case Conversations:
		kind = CursorConversations
	case MostLiked:
		kind = CursorMostLiked
	}
	return Cursors{Kind: kind, Owner: int64(t.Place)}
}

// Admits reports whether the message is in the timeline, or was until it was deleted.
func (t Timeline) Admits(m *Message) bool {
	if m.Place != t.Place || m.Kind == MessagePost || m.Held {
		return false
	}
	return t.Root == 0 || m.Root == t.Root && (t.Kind == Conversation || !m.IsRoot())
}

// Excerpt is a slice of a timeline, with the timeline's length, as they were at one version.
type Excerpt struct {
	Version Version
	Total   int
	Entries []Entry[*Message]
}

// TextSize adds up that of the messages.
func (e *Excerpt) TextSize() (bytes int) {
	for _, entry := range e.Entries {
		bytes += entry.Item.TextSize()
	}
	return bytes
}
