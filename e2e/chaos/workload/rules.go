package workload

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/parley/parley/internal/testclient"
)

// drill tries one of a moderator's rules in a room of its own. Nobody else writes there,
// so each step has one right answer, whichever node gives it and however often it is retried.
type drill struct {
	caller
	room   *place
	member *user
}

var drills = []func(drill, context.Context){drill.lock, drill.ban, drill.slowDown, drill.blockWord, drill.report}

func (w *worker) tryRule(ctx context.Context) bool {
	room := w.create(ctx, "room of "+w.newTag().String(), place{})
	pick(w.rand, drills)(drill{w.caller, room, w.anyMember()}, ctx)
	return true
}

func (d drill) lock(ctx context.Context) {
	set := func(locked bool) answer {
		return d.do(ctx, d.host, updatePlace, testclient.Vars{"placeId": d.room.id, "isLocked": locked})
	}
	d.shutOut(ctx, "a lock", set(true), func() { set(false) })
}

func (d drill) ban(ctx context.Context) {
	input := testclient.Vars{"placeId": d.room.id, "userId": d.member.id}
	d.shutOut(ctx, "a ban", d.do(ctx, d.host, banUser, input), func() { d.do(ctx, d.host, unbanUser, input) })
}

func (d drill) shutOut(ctx context.Context, rule string, imposed answer, lift func()) {
	refused := d.say(ctx, "again")
	d.expect(refused, "a comment under "+rule, refused.Code(), "FORBIDDEN")
	if imposed.attempts > 1 {
		return // an attempt that was given up may yet impose it again
	}
	lift()
	allowed := d.say(ctx, "again")
	d.expect(allowed, "a comment after "+rule, allowed.Code(), "")
	d.expectListed(ctx, 1)
}

func (d drill) slowDown(ctx context.Context) {
	d.do(ctx, d.host, updatePlace, testclient.Vars{"placeId": d.room.id, "slowModeSeconds": 3600})
	var rival answer
	var racing sync.WaitGroup
	racing.Go(func() { rival = drill{d.newCaller(), d.room, d.member}.say(ctx, "one") })
	own := d.say(ctx, "other")
	racing.Wait()
	d.expect(own, "two comments at once under slow mode", own.Code()+rival.Code(), "RATE_LIMITED")
	d.expectListed(ctx, 1)
}

func (d drill) blockWord(ctx context.Context) {
	if !d.wordList.TryLock() {
		return
	}
	defer d.wordList.Unlock()
	word := "word" + d.newTag().String()
	d.do(ctx, d.host, setBlockedWords, testclient.Vars{"words": []string{word}})
	d.say(ctx, word)
	d.expectQueued(ctx, 0)
	d.expectListed(ctx, 0)
}

func (d drill) report(ctx context.Context) {
	id, retried := d.say(ctx, "rude").Data.Get("*.message.id").Str, false
	for _, reporter := range slices.Repeat(d.members[:2], 2) {
		retried = d.do(ctx, reporter, reportMessage, testclient.Vars{"messageId": id, "reason": "rude"}).attempts > 1 || retried
	}
	d.expectQueued(ctx, 2)
	if !retried { // or a report that was given up may yet land, after the approval
		d.do(ctx, d.host, approveMessage, testclient.Vars{"messageId": id})
		d.expectQueued(ctx)
	}
}

func (d drill) do(ctx context.Context, as *user, document string, input testclient.Vars) answer {
	a, _ := d.read(ctx, as, document, testclient.Vars{"input": input})
	return a
}

func (d drill) say(ctx context.Context, body string) answer {
	input := testclient.Vars{"roomId": d.room.id, "body": body, "idempotencyKey": d.room.name + body}
	return d.ask(ctx, d.member, addComment, testclient.Vars{"input": input})
}

func (d drill) expectListed(ctx context.Context, total int) {
	a, _ := d.read(ctx, guest, comments, newestPage.vars(d.room.id, ""))
	d.expect(a, "the number of comments", pageOf(a).TotalCount, total)
}

func (d drill) expectQueued(ctx context.Context, reportCounts ...int) {
	a, _ := d.read(ctx, d.host, reviewQueue, testclient.Vars{"id": d.room.id})
	d.expect(a, "the reports of each item in the review queue", a.Data.Get("reviewQueue.nodes.#.reportCount").Array(), reportCounts)
}

func (d drill) expect(a answer, what string, got, want any) {
	if got, want := fmt.Sprint(got), fmt.Sprint(want); got != want {
		d.surprise(a.Span, "in %s on %s, %s: %q, not %q", d.room.name, a.node, what, got, want)
	}
}
