package table

import (
	"context"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/internal/testenv"
)

var inboxPage = load.NewOperation(`{ viewer { reminders { kind count }
	notifications(first: 20) { totalCount nodes { id kind isRead message { ` + messageFields + ` } } } } }`)

func (s *session) unread(ctx context.Context) error {
	return s.compareShapes(ctx, "unread", 100_000, s.startInbox)
}

// startInbox has others reply to a user's post. They do so through the API, since an import reminds nobody.
func (s *session) startInbox(ctx context.Context, unread int) (shape, error) {
	database, err := s.rig.NewDatabase(ctx)
	if err != nil {
		return shape{}, err
	}
	server, err := s.keep(database.StartParley())
	if err != nil {
		return shape{}, err
	}
	author := testenv.Token(testenv.User{Subject: "author"})
	created, err := server.Ask(ctx, author, `mutation { createPost(input: {body: "Ask me anything"}) { post { id } } }`, nil)
	if err != nil {
		return shape{}, err
	}
	reply := replyProbe("a reply that reminds", "post", created.Get("post.id").Str)
	_, err = load.Drive(ctx, server.Addr, load.Plan{Workers: readers, Count: unread}, reply.worker)

	page := readProbe("a page of notifications", author, inboxPage.With(), func(answer []byte) error {
		if count := gjson.GetBytes(answer, `data.viewer.reminders.#(kind=="COMMENT").count`).Int(); count != int64(unread) {
			return fmt.Errorf("the reminder counts %d, not %d: %.400s", count, unread, answer)
		}
		return expectCount(answer, pageSize)
	})
	return shape{server, []probe{page, reply}}, errors.Join(err, database.Settle(ctx))
}
