package transport

import (
	"context"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/feed"
)

// eventStream is a response in graphql-sse's mode of distinct connections. Clients reconnect when
// one ends without "complete", so that is how a shutdown or a slow client's stream ends.
type eventStream struct{ *exchange }

// lastEventID is the header in which an EventSource that reconnects sends the last id it saw. Its URL
// is still the first one, so the header wins over the subscription's "after".
const lastEventID = "Last-Event-ID"

func (x *exchange) subscribe(ctx context.Context, op *operation) {
	s := x.server
	if err := s.connections.admit("sse"); err != nil {
		x.fail(ctx, http.StatusServiceUnavailable, err)
		return
	}
	defer s.connections.dismiss("sse")
	woken := make(chan struct{}, 1)
	subscription, refusal := op.subscribe(feed.Resume(ctx, x.r.Header.Get(lastEventID)), s.feeds, x.viewer, func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	})
	s.engine.observe(x.kind, refusal, x.arrived)
	if refusal != nil {
		x.openEvents().finish(x.blameLastEventID(ctx, refusal))
		return
	}
	defer subscription.Close()
	if room := subscription.Room(); room != 0 {
		s.presence.AddViewers(room, +1)
		defer s.presence.AddViewers(room, -1)
	}
	events := x.openEvents()
	switch err := events.relay(subscription, woken); {
	case errors.Is(err, feed.ErrTooSlow) || errors.Is(err, os.ErrDeadlineExceeded):
		s.config.Metrics.SlowClientDrops.Inc()
	case domain.IsRefusal(err):
		events.finish(s.engine.refuse(ctx, err))
	}
}

// blameLastEventID names the header in the refusal of a cursor that came from it.
func (x *exchange) blameLastEventID(ctx context.Context, refusal *answer) *answer {
	if x.r.Header.Get(lastEventID) == "" || len(refusal.errors) == 0 || refusal.errors[0].Extensions["field"] != "after" {
		return refusal
	}
	return x.server.engine.refuse(ctx, domain.Invalid(lastEventID, "is not an event cursor of this subscription"))
}

func (x *exchange) openEvents() eventStream {
	header := x.w.Header()
	header.Set("Content-Type", mediaEvents+"; charset=utf-8")
	header.Set("Cache-Control", "no-store")
	header.Set("X-Accel-Buffering", "no")
	return eventStream{x}
}

func (e eventStream) relay(subscription *feed.Subscription, woken <-chan struct{}) error {
	config := e.server.config
	ticker := time.NewTicker(min(config.SocketTimeout, config.OnlineTimeout/3))
	defer ticker.Stop()
	var expiry <-chan time.Time
	if e.viewer.SignedIn() {
		expiry = time.After(time.Until(e.viewer.ExpiresAt.Std()))
	}
	err := e.keepAlive(subscription)
	for err == nil {
		if err := e.drain(subscription); err != nil {
			return err
		}
		select {
		case <-woken:
		case now := <-ticker.C:
			if e.viewer.SignedIn() {
				e.server.presence.Seen(e.viewer.ID, now)
			}
			if err = config.Service.CheckSession(e.viewer, now); err == nil {
				err = e.keepAlive(subscription)
			}
		case <-expiry:
			return config.Service.CheckSession(e.viewer, e.viewer.ExpiresAt.Std())
		case <-e.r.Context().Done():
			return nil
		case <-e.server.connections.closing:
			return nil
		}
	}
	return err
}

// keepAlive sends a comment and an id, so that even a client that has had no event knows where to resume.
func (e eventStream) keepAlive(subscription *feed.Subscription) error {
	out := []byte(":\n")
	if cursor, ok := subscription.Cursor(); ok {
		out = appendID(out, cursor)
	}
	return e.send(append(out, '\n'))
}

// drain sends all that is ready.
func (e eventStream) drain(subscription *feed.Subscription) error {
	cursor, hasCursor := subscription.Cursor()
	appendEvent := func(out, payload []byte, seq int64) []byte {
		if hasCursor {
			cursor.Head = seq
			out = appendID(out, cursor)
		}
		return appendNextEvent(out, payload)
	}
	buffer := takeBuffer()
	defer buffer.release()
	for {
		out, taken, ended := subscription.Take(buffer.bytes[:0], appendEvent)
		if buffer.bytes = out; taken > 0 {
			if err := e.send(out); err != nil {
				return err
			}
			e.server.config.Metrics.Deliveries.Add(float64(taken))
		}
		if ended != nil || len(out) < feed.BatchSize {
			return ended
		}
	}
}

func (e eventStream) finish(last *answer) {
	_ = e.send(append(appendNextEvent(nil, last.body), "event: complete\ndata:\n\n"...)) // The stream ends either way.
}

func (e eventStream) send(text []byte) error {
	control := http.NewResponseController(e.w)
	if err := control.SetWriteDeadline(time.Now().Add(e.server.config.SocketTimeout)); err != nil {
		return err
	}
	if _, err := e.w.Write(text); err != nil {
		return err
	}
	return control.Flush()
}

func appendID(out []byte, cursor domain.EventCursor) []byte {
	return append(append(append(out, "id: "...), cursor.String()...), '\n')
}

func appendNextEvent(out, payload []byte) []byte {
	return append(append(append(out, "event: next\ndata: "...), payload...), "\n\n"...)
}
