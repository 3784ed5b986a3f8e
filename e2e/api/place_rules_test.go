package api

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
)

// A place is a post or a room, for the rules that hold in both.
type place struct {
	host                 person
	id                   string
	typeName, childType  string
	add, field, pin, sub string
}

// inEachPlace runs a test in a post and in a room, on the shared sites.
func inEachPlace(t *testing.T, test func(*testing.T, *site, place)) {
	t.Helper()
	onSharedSites(t, func(t *testing.T, s *site) {
		t.Run("post", func(t *testing.T) {
			host := s.member(t, "Host")
			test(t, s, place{host, host.createPost(t, "post"), "Post", "Reply", "addReply", "replies", "pinnedReply", postEvents})
		})
		t.Run("room", func(t *testing.T) {
			host := s.member(t, "Host")
			test(t, s, place{host, host.createRoom(t), "Room", "Comment", "addComment", "comments", "pinnedComment", roomEvents})
		})
	})
}

func (pl place) input(body string, mentioned ...person) vars {
	return vars{strings.ToLower(pl.typeName) + "Id": pl.id, "body": body, "mentionIds": idsOf(mentioned...)}
}

func (pl place) write(t testclient.T, author person, body string, mentioned ...person) string {
	t.Helper()
	return author.mutate(t, pl.add, pl.input(body, mentioned...), strings.ToLower(pl.childType)+" { id }").Get("*.id").String()
}

func (pl place) set(t testclient.T, settings vars) {
	t.Helper()
	input := maps.Clone(settings)
	input["placeId"] = pl.id
	pl.host.do(t, "updatePlace", input)
}

func (pl place) seenBy(t testclient.T, reader person, fields string) gjson.Result {
	t.Helper()
	return reader.read(t, pl.typeName, pl.id, fields)
}

func (pl place) messages(reader person) list {
	return reader.listOf(pl.typeName, pl.id, pl.field, "order: OLDEST_FIRST")
}

func (pl place) watch(t testclient.T, reader person) *testclient.Subscription {
	t.Helper()
	now := pl.seenBy(t, reader, pl.field+"(first: 0) { eventCursor }").Get("*.eventCursor").String()
	return reader.Subscribe(t, pl.sub, vars{"id": pl.id, "after": now})
}

func TestSettingsLeftOutKeepTheirValueAndEachChangeIsAnnounced(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		guest := s.guest()
		events := pl.watch(t, guest)

		for _, step := range []struct {
			change vars
			want   string
		}{
			{vars{"slowModeSeconds": 30}, "[false, 30, false]"},
			{vars{"isLocked": true, "requiresApproval": true}, "[true, 30, true]"},
			{vars{"isLocked": false, "slowModeSeconds": nil}, "[false, 30, true]"},
		} {
			pl.set(t, step.change)
			got := pl.seenBy(t, guest, "settings { isLocked slowModeSeconds requiresApproval }")
			assert.JSONEq(t, step.want, got.Get("settings.@values").Raw)
			assert.Equal(t, pl.id, next(t, events, "PlaceUpdated").Get("place.id").String())
		}
	})
}

func TestOnlyItsModeratorsWriteInALockedPlace(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		tom, moderator := s.member(t, "Tom"), s.moderator(t)
		earlier := pl.write(t, tom, "earlier")

		pl.set(t, vars{"isLocked": true})

		tom.refused(t, forbidden, pl.add, pl.input("hello"))
		tom.refused(t, forbidden, "editMessage", vars{"id": earlier, "body": "a way around the lock"})
		tom.delete(t, earlier)
		for _, p := range []person{tom, pl.host, moderator} {
			assert.Equal(t, p != tom, pl.seenBy(t, p, "viewerCanModerate").Get("viewerCanModerate").Bool())
		}
		want := []string{pl.write(t, pl.host, "host"), pl.write(t, moderator, "moderator")}
		pl.set(t, vars{"isLocked": false})
		assert.Equal(t, append(want, pl.write(t, tom, "open again")), pl.messages(tom).ids(t))
	})
}

func TestSimultaneousMessagesUnderSlowModeGiveOneSuccessAndTheWait(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		tom, kay := s.member(t, "Tom"), s.member(t, "Kay")
		pl.set(t, vars{"slowModeSeconds": 3600})
		assertNull(t, pl.seenBy(t, tom, "viewerCanWriteAt").Get("*"))

		responses := together(t, times(6, func(i int) request {
			return tom.on(s.nodes[i%len(s.nodes)]).request(pl.add, pl.input(fmt.Sprint(i)), "__typename")
		}))

		assert.Equal(t, map[string]int{"": 1, rateLimited: 5}, outcomes(responses))
		for _, res := range responses {
			if res.Err() != nil {
				assert.InDelta(t, 3550, res.Errors[0].RetryAfterSeconds, 50)
			}
		}
		written := pl.messages(tom).ids(t)[0]
		assert.Equal(t, tom.createdAt(t, written).Add(time.Hour), pl.seenBy(t, tom, "viewerCanWriteAt").Get("*").Time())
		tom.edit(t, written, "an edit is no new message")
		tom.delete(t, written)
		tom.refused(t, rateLimited, pl.add, pl.input("deleting does not end the wait"))
		for _, p := range []person{kay, pl.host, pl.host} {
			pl.write(t, p, "hello")
		}
		assertNull(t, pl.seenBy(t, pl.host, "viewerCanWriteAt").Get("*"))
	})
}

func TestSlowModeLetsAUserWriteAgainAtTheTimeItNames(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		room := lily.createRoom(t)
		lily.do(t, "updatePlace", vars{"placeId": room, "slowModeSeconds": 1})
		first := tom.comment(t, room, "first")

		eventually(t, "null", func() string { return tom.room(t, room, "viewerCanWriteAt").Get("*").Raw })

		assert.GreaterOrEqual(t, tom.createdAt(t, tom.comment(t, room, "second")).Sub(tom.createdAt(t, first)), time.Second)
	})
}

func TestAPlaceHasOnePinWhichGoesWithItsMessage(t *testing.T) {
	inEachPlace(t, func(t *testing.T, s *site, pl place) {
		tom, guest := s.member(t, "Tom"), s.guest()
		first, second := pl.write(t, tom, "first"), pl.write(t, tom, "second")
		events := pl.watch(t, guest)
		pinned := func() string { return pl.seenBy(t, guest, pl.pin+" { id }").Get("*.id").String() }
		pin := func(id string, value bool) { pl.host.do(t, "setPinned", vars{"messageId": id, "pinned": value}) }

		for _, id := range []string{first, second} {
			pin(id, true)
			assert.Equal(t, id, pinned())
			next(t, events, "PlaceUpdated")
		}
		pin(second, false)
		assert.Empty(t, pinned())
		next(t, events, "PlaceUpdated")
		pin(second, true)
		next(t, events, "PlaceUpdated")

		tom.delete(t, second)
		assert.Empty(t, pinned())
		assert.ElementsMatch(t, []string{"MessagesDeleted", "PlaceUpdated"}, times(2, func(int) string { return events.Next(t).Get("__typename").String() }))
		pl.host.refused(t, notFound, "setPinned", vars{"messageId": second, "pinned": true})

		pin(first, true)
		pin(pl.write(t, tom, "never pinned"), false)
		assert.Equal(t, first, pinned())
	})
}
