package workload

import (
	"context"

	"github.com/parley/parley/e2e/chaos/history"
	"github.com/parley/parley/internal/testclient"
)

func (w *worker) post(ctx context.Context) bool {
	w.wrote(ctx, w.postIn(ctx, pick(w.rand, w.places), w.anyWriter()))
	return true
}

func (w *worker) sendDirect(ctx context.Context) bool {
	author := w.anyWriter()
	w.wrote(ctx, w.sendTo(ctx, w.memberBesides(author), author))
	return true
}

func (w *worker) wrote(ctx context.Context, m *message) {
	if m == nil {
		return
	}
	w.own.add(m)
	w.written.add(m)
	switch {
	case m.place == nil:
	case m.place.holds:
		w.held.add(m)
	default:
		w.published.add(m)
	}
	w.glance(ctx, m)
	if m.place != nil && m.place.newest != nil {
		w.trim(ctx, m)
	}
}

// trim deletes the reply that a new one pushes out of its post's newest.
func (w *worker) trim(ctx context.Context, added *message) {
	if old := added.place.newest.push(added, smallPost+1); old != nil {
		w.write(ctx, w.host, history.Write{Action: history.Delete, Message: old.tag}, deleteMessage, testclient.Vars{"id": old.id})
		w.glance(ctx, old)
	}
}

// glance often reads the newest page straight after a write, when a cache is likeliest to be behind.
func (w *worker) glance(ctx context.Context, m *message) {
	if m.place != nil && w.oneIn(3) {
		w.walk(ctx, m.place.list, newestPage)
	}
}

// postIn mentions members in a random order, so that writes to two places want their locks in opposite orders.
func (c caller) postIn(ctx context.Context, p *place, author *user) *message {
	m := &message{tag: c.newTag(), author: author, place: p}
	draft, mentionIDs := history.Draft{Place: p.name, Held: p.holds}, []string{}
	for _, i := range c.rand.Perm(members)[:pick(c.rand, []int{0, 0, 1, 3})] {
		draft.Mentions, mentionIDs = append(draft.Mentions, c.members[i].name), append(mentionIDs, c.members[i].id)
	}
	if !p.isPost {
		return c.send(ctx, m, draft, addComment, testclient.Vars{"roomId": p.id, "mentionIds": mentionIDs})
	}
	input := testclient.Vars{"postId": p.id, "mentionIds": mentionIDs}
	draft.IsReply, draft.PostOwner = true, p.author.name
	m.conversation = list{name: history.ConversationList(m.tag), document: conversation}
	if parent := c.published.pick(c.rand, func(m *message) bool { return m.place == p }); parent != nil && !c.oneIn(3) {
		draft.Parent, input["replyToId"], m.conversation = parent.tag, parent.id, parent.conversation
	}
	return c.send(ctx, m, draft, addReply, input)
}

func (c caller) sendTo(ctx context.Context, to, author *user) *message {
	m := &message{tag: c.newTag(), author: author}
	return c.send(ctx, m, history.Draft{To: to.name}, sendDirect, testclient.Vars{"toUserId": to.id})
}

// send returns nil if the message was refused.
func (c caller) send(ctx context.Context, m *message, draft history.Draft, document string, input testclient.Vars) *message {
	input["body"], input["idempotencyKey"] = m.tag.Body(0), m.tag.String()
	write, result := c.write(ctx, m.author, history.Write{Action: history.Send, Message: m.tag, Draft: draft}, document, input)
	if write.Refusal != "" {
		return nil
	}
	m.id, m.conversation.id = write.Result.ID, result.Get("conversation.id").Str
	return m
}

func (w *worker) edit(ctx context.Context) bool {
	m := w.own.pick(w.rand, anyMessage)
	if m == nil {
		return false
	}
	w.versions[m.tag]++
	write := history.Write{Action: history.Edit, Message: m.tag, Version: w.versions[m.tag]}
	input := testclient.Vars{"id": m.id, "body": m.tag.Body(write.Version)}
	if m.place != nil && !m.place.isPost && w.oneIn(3) {
		write.Action, input["mentionIds"] = history.Unmention, []string{}
	}
	w.write(ctx, m.author, write, editMessage, input)
	w.glance(ctx, m)
	return true
}

func (w *worker) delete(ctx context.Context) bool {
	m := w.written.pick(w.rand, anyMessage)
	if m == nil {
		return false
	}
	by := m.author
	if m.place != nil && w.oneIn(3) {
		by = w.host
	}
	w.write(ctx, by, history.Write{Action: history.Delete, Message: m.tag}, deleteMessage, testclient.Vars{"id": m.id})
	w.glance(ctx, m)
	return true
}
