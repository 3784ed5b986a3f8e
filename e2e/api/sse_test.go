package api

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServerSentEventsReplayAndThenFollow(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, guest := s.member(t, "Lily"), s.guest()
		room := lily.createRoom(t)
		start := guest.roomCursor(t, room)
		lily.comment(t, room, "missed")

		events := guest.stream(t, roomEvents, vars{"id": room, "after": start})

		assert.Equal(t, http.StatusOK, events.status)
		assertList(t, events.next(t).Data.Get("@dig:body"), "missed")
		const lookalike = "x\n\nevent: complete\ndata:\r\n\r\n"
		lily.comment(t, room, lookalike)
		assertList(t, events.next(t).Data.Get("@dig:body"), lookalike)
		eventually(t, 1, guest.viewersOf(t, room))
		events.hangUp()
		eventually(t, 0, guest.viewersOf(t, room))
	})
}

func TestAnEventStreamIsSignedInByItsHeaderAndMayBeAGET(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")

		events := lily.http(t, http.MethodGet, byGET("query", reminderFeed), "", headers{"Accept": eventStream, "Accept-Encoding": "gzip"})

		assert.Empty(t, countsOf(events.next(t).Data.Get("reminders")))
		tom.message(t, lily, "hello")
		assert.Equal(t, counts{"MESSAGE": 1}, countsOf(events.next(t).Data.Get("reminders")))
		assert.Equal(t, http.StatusUnauthorized, lily.withToken("nonsense").stream(t, reminderFeed, nil).status)
	})
}

func TestAnEventStreamWithOneResultEndsWithComplete(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		for query, code := range map[string]string{"{ __typename }": "", reminderFeed: unauthenticated} {
			events := s.guest().stream(t, query, nil)

			assert.Equal(t, code, events.next(t).Code())
			name, _ := events.event(t)
			assert.Equal(t, "complete", name)
		}
	})
}

// graphql-sse reconnects only after a stream that ends without `complete`.
func TestAnEventStreamEndsWithoutCompleteAtShutdown(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		events := s.member(t, "Lily").stream(t, reminderFeed, nil)
		events.next(t)

		s.nodes[0].stop()

		name, _ := events.event(t)
		assert.Empty(t, name)
	})
}

func TestAnEventStreamEndsWhenItsTokenExpires(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		var events answer
		untilItExpires(t, s.member(t, "Lily"), func(brief person) bool {
			events = brief.stream(t, reminderFeed, nil)
			return events.status == http.StatusOK
		})

		for name, data := events.event(t); name == "next"; name, data = events.event(t) {
			assert.Contains(t, []string{"", unauthenticated}, parseResponse(t, data).Code())
		}
	})
}

func TestAQuietEventStreamIsKeptAliveWithComments(t *testing.T) {
	t.Parallel()
	events := newSite(t, sqlite, shortSocketTimeout).member(t, "Lily").stream(t, reminderFeed, nil)
	events.next(t)

	line, err := events.body.ReadString('\n')

	require.NoError(t, err)
	assert.Regexp(t, "^:", line)
}
