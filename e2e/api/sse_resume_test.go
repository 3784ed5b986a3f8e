package api

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// eventSource subscribes as a browser's EventSource does.
func (p person) eventSource(t *testing.T, query string, args vars, lastEventID string) answer {
	t.Helper()
	with := headers{"Accept": eventStream}
	if lastEventID != "" {
		with["Last-Event-ID"] = lastEventID
	}
	return p.http(t, http.MethodGet, byGET("query", query, "variables", toJSON(t, args)), "", with)
}

// fields reads an event stream up to its next blank line.
func (a answer) fields(t *testing.T) map[string]string {
	t.Helper()
	fields := map[string]string{}
	for {
		line, err := a.body.ReadString('\n')
		require.NoError(t, err)
		if line == "\n" {
			return fields
		}
		name, value, _ := strings.Cut(line, ":")
		fields[name] = strings.TrimSpace(value)
	}
}

func TestLastEventIDWinsOverAfterHoweverThatIsGiven(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, guest := s.member(t, "Lily"), s.guest()
		room := lily.createRoom(t)
		for _, form := range []string{"variable", "literal", "absent"} {
			start := guest.roomCursor(t, room)
			query, args := roomEvents, vars{"id": room}
			if form == "variable" {
				args["after"] = start
			} else {
				after := map[string]string{"literal": fmt.Sprintf("after: %q", start)}[form]
				query = "subscription($id: ID!) { roomEvents(roomId: $id " + after + ") { ... on CommentAdded { edge { node { body } } } } }"
			}

			id := guest.eventSource(t, query, args, "").fields(t)["id"]
			require.Equal(t, start, id, "a client may reconnect before its first event")
			for _, body := range []string{"one", "two"} {
				lily.comment(t, room, body)
				events := guest.eventSource(t, query, args, id)
				assert.Equal(t, id, events.fields(t)["id"], form)
				event := events.fields(t)
				assertList(t, parseResponse(t, event["data"]).Data.Get("@dig:body"), body)
				id = event["id"]
				assert.Equal(t, guest.roomCursor(t, room), id, form)
			}
		}
	})
}

func TestLastEventIDResumesPostsAndTheViewersEvents(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		post := lily.createPost(t, "post")
		for field, write := range map[string]func(){
			fmt.Sprintf("postEvents(postId: %q)", post): func() { lily.reply(t, post, "reply") },
			"viewerEvents": func() { tom.message(t, lily, "hello") },
		} {
			query := "subscription { events: " + field + " { cursor } }"
			id := lily.eventSource(t, query, nil, "").fields(t)["id"]
			require.NotEmpty(t, id, field)
			write()

			events := lily.eventSource(t, query, nil, id)

			events.fields(t)
			missed := events.fields(t)
			assert.Greater(t, missed["id"], id, field)
			assert.Equal(t, missed["id"], parseResponse(t, missed["data"]).Data.Get("events.cursor").String(), field)
		}
	})
}

func TestALastEventIDThatCannotBeResumedFromIsRefused(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		room := lily.createRoom(t)
		cursor := lily.roomCursor(t, room)
		args := vars{"id": room, "after": cursor}

		for _, id := range []string{"nonsense", cursor + "0", lily.roomCursor(t, lily.createRoom(t))} {
			res := lily.eventSource(t, roomEvents, args, id).next(t)
			require.NotEmpty(t, res.Errors)
			assertBlames(t, "Last-Event-ID", res.Errors[0], id)
		}
		assert.Equal(t, "CURSOR_EXPIRED", lily.eventSource(t, roomEvents, args, cursor[:46]+"ff").next(t).Code())
	})
}

func TestAValueThatChangesHasNoEventID(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		for _, query := range []string{reminderFeed, fmt.Sprintf("subscription { roomViewerCount(roomId: %q) }", lily.createRoom(t))} {
			events := lily.eventSource(t, query, nil, "nonsense")

			assert.NotContains(t, events.fields(t), "id")
			first := events.fields(t)
			assert.NotContains(t, first, "id")
			assert.NoError(t, parseResponse(t, first["data"]).Err())
		}
	})
}
