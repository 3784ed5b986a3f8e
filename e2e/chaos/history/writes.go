package history

import (
	"fmt"
	"strconv"
	"strings"
)

// Action is what a write does.
type Action string

// The actions, with the fields of Write that each one uses.
const (
	Send        Action = "send"              // Message, Draft
	Import      Action = "import"            // Message, Draft
	Edit        Action = "edit"              // Message, Version
	Unmention   Action = "unmention"         // Message, Version: an edit that also drops the mentions
	Delete      Action = "delete"            // Message
	Approve     Action = "approve"           // Message
	Pin         Action = "pin"               // Message
	Like        Action = "like"              // Message
	Unlike      Action = "unlike"            // Message
	React       Action = "react"             // Message, Target: the emoji
	Unreact     Action = "unreact"           // Message, Target
	Block       Action = "block"             // Target
	Unblock     Action = "unblock"           // Target
	Ban         Action = "ban"               // Target, Place (none for the whole site): with a purge
	Erase       Action = "erase"             // Target
	ReadOne     Action = "mark read"         // Message
	ReadThrough Action = "mark read through" // Message: and older notifications of its kind
	ReadChat    Action = "mark chat read"    // Message: and older ones from its author
)

// Tag names a message, and is part of its body, so that a second copy gives itself away.
type Tag int

func (t Tag) String() string { return "m" + strconv.Itoa(int(t)) }

// Body is the text of a message after a number of edits.
func (t Tag) Body(version int) string { return fmt.Sprintf("%s v%d", t, version) }

// ParseBody undoes Body.
func ParseBody(body string) (tag Tag, version int, ok bool) {
	name, edits, _ := strings.Cut(strings.TrimPrefix(body, "m"), " v")
	number, nameErr := strconv.Atoi(name)
	version, editsErr := strconv.Atoi(edits)
	return Tag(number), version, nameErr == nil && editsErr == nil
}

// Write is one mutation, from its first attempt to the answer that settled it.
type Write struct {
	Span
	Action  Action
	Actor   string
	Message Tag
	Target  string
	Place   string
	Version int
	Draft   Draft

	Attempts int    // all but the last ended with the outcome unknown
	Refusal  string // the error code, if the last was refused
	Result   Item   // the message in the answer
}

// Draft says where a new message goes and whom it concerns.
type Draft struct {
	Place     string // a room or a post; empty for a direct message
	To        string // the recipient of a direct message
	IsReply   bool
	PostOwner string
	Parent    Tag
	Mentions  []string
	Held      bool
}

// effect is when the write changed anything. A refusal says nothing about earlier attempts.
func (w Write) effect() Span {
	switch {
	case w.Refusal == "":
		return w.Span
	case w.Attempts > 1:
		return w.perhaps()
	default:
		return neverHappened
	}
}

func (w Write) String() string {
	words := []string{w.Span.String(), w.Actor + ":", string(w.Action)}
	if w.Message != 0 {
		words = append(words, w.Message.Body(w.Version))
	}
	words = append(words, w.Target, w.Place, w.Draft.Place, w.Draft.To)
	if w.Attempts > 1 {
		words = append(words, fmt.Sprintf("(%d attempts)", w.Attempts))
	}
	return strings.Join(strings.Fields(strings.Join(append(words, w.Refusal), " ")), " ")
}
