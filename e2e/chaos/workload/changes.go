package workload

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/e2e/chaos/history"
	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testclient"
)

const (
	change      = `cursor type place { id } message { id }`
	changePage  = `query ($after: String) { changes(first: 100, after: $after) { nodes { ` + change + ` } pageInfo { hasNextPage endCursor } } }`
	changeFeed  = `subscription ($after: String) { changes(after: $after) { ` + change + ` } }`
	logStart    = `{ changes(first: 0) { pageInfo { endCursor } } }`
	likersOfOwn = `{ viewer { notices { nodes { actorCount } } } }`
)

// lastKey is that of the only post that is moved, which is the last change that the log's readers wait for.
const lastKey = "the end"

// followChanges reads the change log while the run lasts, by pages and by a subscription that keeps hanging up.
func (w *Workload) followChanges(ctx context.Context) {
	pager, subscriber := w.newCaller(), w.newCaller()
	w.following.Go(func() {
		w.History.ChangeReaders.Add(history.ChangeReader{Name: "a reader of pages", Changes: pager.pageChanges(ctx)})
	})
	w.following.Go(func() {
		w.History.ChangeReaders.Add(history.ChangeReader{Name: "a subscriber", Changes: subscriber.receiveChanges(ctx)})
	})
}

func (w *world) changeOf(entry gjson.Result) history.Change {
	c := history.Change{Cursor: entry.Get("cursor").Str, Type: entry.Get("type").Str, MessageID: entry.Get("message.id").Str}
	if i := slices.IndexFunc(w.places, func(p *place) bool { return p.id == entry.Get("place.id").Str }); i >= 0 {
		c.Place = w.places[i].name
	}
	return c
}

func isLast(entry gjson.Result) bool { return entry.Get("type").Str == "post.moved" }

func (c caller) pageChanges(ctx context.Context) (changes []history.Change) {
	for cursor := ""; ctx.Err() == nil; {
		a, ok := c.read(ctx, c.host, changePage, testclient.Vars{"after": cursor})
		for _, entry := range a.Data.Get("changes.nodes").Array() {
			if changes = append(changes, c.changeOf(entry)); isLast(entry) {
				return changes
			}
		}
		if cursor = a.Data.Get("changes.pageInfo.endCursor").Str; !ok {
			break
		}
		if !a.Data.Get("changes.pageInfo.hasNextPage").Bool() {
			time.Sleep(10 * retryPause)
		}
	}
	return changes
}

func (c caller) receiveChanges(ctx context.Context) (changes []history.Change) {
	a, _ := c.read(ctx, c.host, logStart, nil)
	for cursor, ended := a.Data.Get("changes.pageInfo.endCursor").Str, false; ctx.Err() == nil && !ended; time.Sleep(retryPause) {
		appetite := 1 + c.rand.IntN(400)
		subscribe(ctx, c.anyNode().As(c.host.token), changeFeed, testclient.Vars{"after": cursor}, func(res testclient.Response) bool {
			if res.Err() != nil {
				if ended = res.Code() != "UNAVAILABLE"; ended {
					c.surprise(history.Span{}, "a subscription to the change log ended with %v", res.Err())
				}
				return false
			}
			entry := res.Data.Get("changes")
			changes, cursor, ended, appetite = append(changes, c.changeOf(entry)), entry.Get("cursor").Str, isLast(entry), appetite-1
			return !ended && appetite > 0
		})
	}
	return changes
}

// awaitLikeNotices returns, with a new post, once no notice of a like is still to move a user's stream.
func (c caller) awaitLikeNotices(ctx context.Context) *place {
	author := c.signIn(ctx, "last author", "")
	post := c.create(ctx, lastKey, place{isPost: true, author: author})
	// By the second notice, all that was logged with the first like has been dealt with.
	for i, fan := range c.members[:2] {
		c.read(ctx, fan, setLiked, testclient.Vars{"input": testclient.Vars{"messageId": post.id, "liked": true}})
		c.await(ctx, "a like reminds its author", func() bool {
			a, _ := c.read(ctx, author, likersOfOwn, nil)
			return a.Data.Get("viewer.notices.nodes.0.actorCount").Int() == int64(i+1)
		})
	}
	return post
}

// readChangesBack records the whole log, and all that the webhook got of it.
func (c caller) readChangesBack(ctx context.Context) {
	c.History.ChangeLog = c.pageChanges(ctx)
	c.await(ctx, "the webhook has the last change", func() bool {
		return slices.ContainsFunc(c.site.Webhook.Attempts(), func(a rig.Attempt) bool {
			return a.Accepted && slices.ContainsFunc(a.Body.Get("data").Array(), isLast)
		})
	})
	for _, attempt := range c.site.Webhook.Attempts() {
		delivery := history.Delivery{Accepted: attempt.Accepted}
		for _, entry := range attempt.Body.Get("data").Array() {
			delivery.Changes = append(delivery.Changes, c.changeOf(entry))
		}
		if c.History.Deliveries.Add(delivery); attempt.Forged {
			c.surprise(history.Span{}, "the webhook %s has a wrong signature", attempt.ID)
		}
	}
}

func (c caller) await(ctx context.Context, what string, holds func() bool) {
	for deadline := time.Now().Add(testclient.Patience); ctx.Err() == nil && !holds(); time.Sleep(4 * retryPause) {
		if time.Now().After(deadline) {
			c.abort(fmt.Errorf("waited %s until %s", testclient.Patience, what))
		}
	}
}
