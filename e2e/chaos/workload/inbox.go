package workload

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/e2e/chaos/history"
	"github.com/parley/parley/internal/testclient"
)

// markRead reads an inbox, marks something in it by one of the three ways, and reads it again.
func (w *worker) markRead(ctx context.Context) bool {
	member := pick(w.rand, w.recipients())
	_, notifications := w.readInbox(ctx, member, false)
	if len(notifications) == 0 {
		return true
	}
	n := pick(w.rand, notifications)
	tag, _, known := history.ParseBody(n.Get("message.body").Str)
	if !known {
		return true // it was deleted as we read it
	}
	action, document, input := history.ReadOne, markRead, testclient.Vars{"ids": []string{n.Get("id").Str}}
	switch chatID := n.Get("message.chat.id").Str; {
	case chatID != "" && w.oneIn(2):
		action, document, input = history.ReadChat, markChatRead, testclient.Vars{"chatId": chatID, "through": n.Get("message.id").Str}
	case w.oneIn(3):
		action, input = history.ReadThrough, testclient.Vars{"kind": n.Get("kind").Str, "through": n.Get("id").Str}
	}
	w.write(ctx, member, history.Write{Action: action, Message: tag}, document, input)
	w.readInbox(ctx, member, false)
	return true
}

func (w *world) recipients() []*user { return append([]*user{w.host}, w.members...) }

// readInbox reads the newest notifications, or all of them once the site is at rest.
func (c caller) readInbox(ctx context.Context, member *user, atRest bool) (history.Inbox, []gjson.Result) {
	box := history.Inbox{Span: history.Span{Start: c.History.Now()}, User: member.name, AtRest: atRest}
	var notifications []gjson.Result
	r, cursor := newestPage, ""
	if atRest {
		r = wholeList
	}
	for more := true; more; more = more && atRest {
		a, _ := c.read(ctx, member, inbox, testclient.Vars{"first": r.size, "after": cursor})
		box.End, box.Node, box.Counts = a.End, a.node, countsOf(a.Data.Get("viewer.reminders"))
		notifications = append(notifications, a.Data.Get("viewer.notifications.nodes").Array()...)
		cursor, more = r.next(a.Data.Get("viewer.notifications"))
	}
	for _, n := range notifications {
		box.Notifications = append(box.Notifications,
			history.Notification{Kind: n.Get("kind").Str, IsRead: n.Get("isRead").Bool(), Item: itemOf(n.Get("message"))})
	}
	c.History.Inboxes.Add(box)
	return box, notifications
}

func countsOf(reminders gjson.Result) map[string]int {
	counts := map[string]int{}
	for _, reminder := range reminders.Array() {
		counts[reminder.Get("kind").Str] = int(reminder.Get("count").Int())
	}
	return counts
}

// watchBadge keeps what a user's badge would show.
func (c caller) watchBadge(ctx context.Context, member *user) {
	for ; ctx.Err() == nil; time.Sleep(retryPause) {
		subscribe(ctx, c.anyNode().As(member.token), badge, nil, func(res testclient.Response) bool {
			if res.Err() == nil {
				c.badges.Store(member.name, countsOf(res.Data.Get("reminders")))
			}
			return res.Err() == nil
		})
	}
}
