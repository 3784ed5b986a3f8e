package history

// Item is a message as an answer showed it.
type Item struct {
	ID, Body string
	// CreatedAt has a fixed width, so it sorts as text.
	CreatedAt string
}

// Walk is successive pages of one list, starting from one of its ends.
type Walk struct {
	List        string
	NewestFirst bool
	Pages       []Page
	Finished    bool // the last page had no next
}

// Page is one answer of a walk, with its items in the walk's direction.
type Page struct {
	Span
	Node        string
	Items       []Item
	TotalCount  int
	EventCursor string
}

// Lookup is a message fetched by its ID.
type Lookup struct {
	Span
	Node    string
	Reader  string // empty for a guest
	Message Tag
	Found   bool
	Item    Item
	Likes   int
}

// View is a post as one reader saw it, in a page or in an event. An event's span runs from the start of its subscription.
type View struct {
	Span
	Node        string
	Reader      string // empty for a guest
	Post        string
	CanModerate bool
	Replies     []ViewedReply
}

// ViewedReply is one reply of a View.
type ViewedReply struct {
	Item
	Likes    int
	HasLiked bool
	// Reactions are by emoji, and nil if they were not asked for.
	Reactions map[string]ViewedReaction
}

// ViewedReaction is one emoji on a ViewedReply.
type ViewedReaction struct {
	Count int
	IsOwn bool
}

// Inbox is a user's reminders, with some or all of their notifications.
type Inbox struct {
	Span
	Node          string
	User          string
	Counts        map[string]int
	Notifications []Notification
	// AtRest means that nothing was being written, and that Notifications is all of them.
	AtRest bool
}

// Notification is one entry of an inbox.
type Notification struct {
	Kind   string
	IsRead bool
	Item   Item
}

// Feed is what one subscriber received, over however many connections, resuming each time from its last cursor.
type Feed struct {
	Stream string
	After  string
	Events []Event
}

// Event is one delivery. Its span runs from the start of the subscription that brought it.
type Event struct {
	Span
	Node   string
	Cursor string
	Type   string
	Items  []Item
}

// ChatList names the list of two users' direct messages.
func ChatList(a, b string) string { return "chat of " + min(a, b) + " and " + max(a, b) }

// ConversationList names the list of the replies that descend from a root.
func ConversationList(root Tag) string { return "conversation " + root.String() }

// ConversationsList names the list of a post's conversations. Its items are their roots.
func ConversationsList(post string) string { return "conversations of " + post }

// ViewerStream names a user's own stream. A room's or a post's stream, like its list, has the place's name.
func ViewerStream(user string) string { return "inbox of " + user }
