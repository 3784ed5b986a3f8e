package proxy

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
)

const addComment = `mutation ($room: ID!, $body: String!) {
	addComment(input: {roomId: $room, body: $body, idempotencyKey: $body}) { comment { id } }
}`

// A writer counts up in a room, and reads each comment back before it writes the next.
type writer struct {
	site    testclient.Client
	room    string
	written atomic.Int64
}

func (w *writer) run(ctx context.Context, stop <-chan struct{}) error {
	for n := int64(1); ; n++ {
		if err := w.write(ctx, n); err != nil {
			return fmt.Errorf("write comment %d: %w", n, err)
		}
		if err := w.expectCount(ctx, n); err != nil {
			return fmt.Errorf("read after comment %d: %w", n, err)
		}
		w.written.Store(n)
		select {
		case <-stop:
			return nil
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// write tries again after a 502. nginx never repeats a POST that a closing node may have read.
func (w *writer) write(ctx context.Context, n int64) error {
	vars := testclient.Vars{"room": w.room, "body": strconv.FormatInt(n, 10)}
	res, err := w.site.Do(ctx, addComment, vars)
	if res.Status == http.StatusBadGateway {
		res, err = w.site.Do(ctx, addComment, vars)
	}
	if err != nil {
		return err
	}
	return res.Err()
}

// expectCount has no second try: nginx itself passes a GET on to the other node.
func (w *writer) expectCount(ctx context.Context, want int64) error {
	query := fmt.Sprintf(`{ room(id: %q) { comments { totalCount } } }`, w.room)
	status, body, err := w.site.Get(ctx, "/graphql?query="+url.QueryEscape(query))
	if err != nil {
		return err
	}
	if gjson.GetBytes(body, "data.room.comments.totalCount").Int() != want {
		return fmt.Errorf("status %d: %s", status, body)
	}
	return nil
}

func (w *writer) bodies() []string {
	bodies := make([]string, w.written.Load())
	for i := range bodies {
		bodies[i] = strconv.Itoa(i + 1)
	}
	return bodies
}
