package api

import "testing"

// A scene has one of everything, all in places that belong to its author.
type scene struct {
	author, other                            person
	post, reply, conversation, room, comment string // by the author
	othersComment, held                      string
	chat, direct, notification               string // the other wrote to the author
}

func newScene(t *testing.T, s *site, author person) scene {
	t.Helper()
	sc := scene{author: author, other: s.member(t, "Tom"), post: author.createPost(t, "post"), room: author.createRoom(t)}
	sc.reply, sc.comment = author.reply(t, sc.post, "reply"), author.comment(t, sc.room, "comment")
	sc.conversation = author.conversationOf(t, sc.reply)
	sc.othersComment = sc.other.comment(t, sc.room, "another's comment")
	author.do(t, "updatePlace", vars{"placeId": sc.room, "requiresApproval": true})
	sc.held = sc.other.comment(t, sc.room, "secret held comment")
	sc.direct = sc.other.message(t, author, "secret direct message")
	sc.chat, sc.notification = author.chatWith(t, sc.other), author.viewerList("notifications").ids(t)[0]
	return sc
}

// cursorsBeforeAnEvent makes something happen in each stream, and returns by subscription the cursors that replay it.
func (sc scene) cursorsBeforeAnEvent(t *testing.T) map[string]string {
	t.Helper()
	cursors := map[string]string{
		"roomEvents":   sc.author.roomCursor(t, sc.room),
		"postEvents":   sc.author.postCursor(t, sc.post),
		"viewerEvents": sc.author.viewerCursor(t),
	}
	sc.author.comment(t, sc.room, "an event")
	sc.author.answer(t, sc.post, sc.reply, "an event")
	sc.other.message(t, sc.author, "an event")
	return cursors
}
