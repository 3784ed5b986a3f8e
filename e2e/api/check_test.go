package api

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/app"
	"github.com/parley/parley/internal/testenv"
)

// startJudge answers a check with the verdict that the message's text names.
func startJudge(t *testing.T) (*testenv.Receiver, setting) {
	t.Helper()
	judge := startReceiver(t, func(w http.ResponseWriter, r testenv.Request) {
		switch body := r.Body.Get("message.body").Str; body {
		case "fail":
			w.WriteHeader(http.StatusInternalServerError)
		case "hang":
			time.Sleep(2500 * time.Millisecond)
			_, _ = io.WriteString(w, `{"verdict":"allow"}`)
		default:
			_, _ = fmt.Fprintf(w, `{"verdict":%q,"reason":"No adverts."}`, body)
		}
	})
	return judge, func(c *app.Config) { c.CheckURL, c.WebhookSecret = judge.URL, testenv.WebhookSecret }
}

func TestTheCheckAllowsHoldsOrRejects(t *testing.T) {
	onEachStack(t, func(t *testing.T, stack stack) {
		_, checked := startJudge(t)
		s := newSite(t, stack, checked)
		admin, lily := s.admin(t), s.member(t, "Lily")
		post, room := admin.createPost(t, "post"), admin.createRoom(t)
		own := lily.reply(t, post, "allow")
		for body, want := range map[string][]string{
			"allow":    {"false", "false", "", ""},
			"hold":     {"true", "true", forbidden, forbidden},
			"reject":   {forbidden, forbidden, forbidden, forbidden},
			"fail":     {"true", "true", unavailable, unavailable},
			"nonsense": {"true", "true", unavailable, unavailable},
			"hang":     {"true", "true", unavailable, unavailable},
		} {
			answers := together(t, []request{
				lily.request("addReply", vars{"postId": post, "body": body}, "reply { isHeld }"),
				lily.request("addComment", vars{"roomId": room, "body": body}, "comment { isHeld }"),
				lily.request("createPost", vars{"body": body}, "__typename"),
				lily.request("editMessage", vars{"id": own, "body": body}, "__typename"),
			})
			for i, res := range answers {
				if assert.Equal(t, want[i], res.Code()+res.Data.Get("*.*.isHeld").Raw, "%s %d", body, i); res.Code() == forbidden {
					assert.Equal(t, "REJECTED No adverts.", res.Errors[0].Reason+" "+res.Errors[0].Message)
				}
			}
		}
		assertList(t, s.guest().post(t, post, "replies { nodes { body } }").Get("replies.nodes.#.body"), "allow", "allow")
		assertList(t, s.guest().Must(t, "{ posts { nodes { body } } }", nil).Get("posts.nodes.#.body"), "allow", "post")
		for _, held := range admin.awaitChanges(t, 8, "message.held") {
			assert.Equal(t, "CHECK", held.Get("details.heldBecause").Str)
		}
	})
}

func TestTheCheckIsAskedOnceAndOnlyAboutWhatMembersWriteInPublic(t *testing.T) {
	t.Parallel()
	judge, checked := startJudge(t)
	s := newSite(t, postgres, checked)
	admin, lily := s.admin(t), s.member(t, "Lily")
	room := admin.createRoom(t)
	s.moderator(t).comment(t, room, "reject")
	admin.do(t, "addComment", vars{"roomId": room, "body": "reject", "authorId": lily.id})
	lily.edit(t, lily.message(t, admin, "reject"), "secret")
	lily.refused(t, badInput, "addComment", vars{"roomId": room, "body": ""})
	require.Empty(t, judge.Requests())

	for range 2 {
		lily.do(t, "addReply", vars{"postKey": blogPrefix + "/new", "body": "allow", "data": image, "idempotencyKey": "once"})
	}
	require.Len(t, judge.Requests(), 1)
	assertJSONf(t, judge.Requests()[0].Body.Get("{type,author,place,message}"), `{"type":"check","author":%[1]s,
		"place":{"id":null,"type":"Post","key":%[2]q,"space":null},
		"message":{"id":null,"type":"Reply","author":%[1]s,"body":"allow","data":%[3]s,"trustedData":null}}`,
		fmt.Sprintf(`{"id":%q,"subject":%q,"name":"Lily"}`, lily.id, lily.subject), blogPrefix+"/new", imageJSON)
}
