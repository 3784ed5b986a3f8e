package transport

import (
	"context"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/parley/parley/internal/api/engine"
	"github.com/parley/parley/internal/api/fanout"
	"github.com/parley/parley/internal/api/transport/quota"
	"github.com/parley/parley/internal/domain"
)

// eventStream is a response in graphql-sse's mode of distinct connections. Clients reconnect when
// one ends without "complete", so that is how a shutdown or a slow client's stream ends.
type eventStream struct{ *exchange }

// lastEventID is the header in which an EventSource that reconnects sends the last id it saw. Its URL
// is still the first one, so the header wins over the subscription's "after".
const lastEventID = "Last-Event-ID"

const completeEvent = "event: complete\ndata:\n\n"

func (x *exchange) subscribe(ctx context.Context, op *engine.Operation) {
	s := x.server
	if err := s.connections.Admit(quota.SSE); err != nil {
		x.fail(ctx, http.StatusServiceUnavailable, err)
		return
	}
	defer s.connections.Release(quota.SSE)
	woken := make(chan struct{}, 1)
	wake := func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
	subscription, refusal := op.Subscribe(ctx, fanout.Subscriber{
		Viewer:      x.viewer,
		Peer:        s.config.Proxies.PeerOf(x.r),
		LastEventID: x.r.Header.Get(lastEventID),
		Wake:        wake,
	})
	s.engine.Observe(x.kind, refusal, x.arrived)
	if refusal.Refused {
		x.openEvents().finish(refusal)
		return
	}
	defer subscription.Close()
	s.config.Presence.AddConnection(x.viewer.ID, +1)
	defer s.config.Presence.AddConnection(x.viewer.ID, -1)
	if room := subscription.Room(); room != 0 {
		s.config.Presence.AddViewer(room, subscription.User(), +1)
		defer s.config.Presence.AddViewer(room, subscription.User(), -1)
	}
	events := x.openEvents()
	err := events.forward(subscription, woken)
	switch {
	case errors.Is(err, fanout.ErrTooSlow) || errors.Is(err, os.ErrDeadlineExceeded):
		s.config.Metrics.SlowClientDrops.Inc()
	case errors.Is(err, fanout.ErrComplete):
		_ = events.send([]byte(completeEvent)) // The stream ends either way.
	case domain.IsRefusal(err):
		events.finish(s.engine.Refuse(ctx, err))
	}
}

func (x *exchange) openEvents() eventStream {
	header := x.w.Header()
	header.Set("Content-Type", mediaEvents+"; charset=utf-8")
	header.Set("Cache-Control", "no-store")
	header.Set("X-Accel-Buffering", "no")
	return eventStream{x}
}

// forward sends the subscription's results until it ends, the client leaves, or its token is no longer good.
func (e eventStream) forward(subscription *fanout.Subscription, woken <-chan struct{}) error {
	config := e.server.config
	ticker := time.NewTicker(config.SocketTimeout)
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
			err = config.Sessions.Check(e.viewer, now)
			if err == nil {
				err = e.keepAlive(subscription)
			}
		case <-expiry:
			return config.Sessions.Check(e.viewer, e.viewer.ExpiresAt.Std())
		case <-e.r.Context().Done():
			return nil
		case <-e.server.connections.Closing():
			return nil
		}
	}
	return err
}

// keepAlive sends a comment and an id, so that even a client that has had no event knows where to resume.
func (e eventStream) keepAlive(subscription *fanout.Subscription) error {
	out := []byte(":\n")
	if cursor, ok := subscription.Cursor(); ok {
		out = appendID(out, cursor)
	}
	return e.send(append(out, '\n'))
}

// drain sends all that is ready.
func (e eventStream) drain(subscription *fanout.Subscription) error {
	cursor, hasCursor := subscription.Cursor()
	appendEvent := func(out, payload []byte, seq int64) []byte {
		if hasCursor {
			cursor.Version = domain.Version{Epoch: subscription.Epoch(), Head: seq}
			out = appendID(out, cursor)
		}
		return appendNextEvent(out, payload)
	}
	buffer := fanout.TakeBuffer()
	defer buffer.Release()
	for {
		out, taken, ended := subscription.Take(buffer.Bytes[:0], appendEvent)
		buffer.Bytes = out
		if taken > 0 {
			if err := e.send(out); err != nil {
				return err
			}
			e.server.config.Metrics.Deliveries.Add(float64(taken))
		}
		if ended != nil || len(out) < fanout.BatchSize {
			return ended
		}
	}
}

func (e eventStream) finish(last engine.Response) {
	_ = e.send(append(appendNextEvent(nil, last.Text.Bytes), completeEvent...)) // The stream ends either way.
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
	out = append(out, "id: "...)
	out = append(out, cursor.String()...)
	return append(out, '\n')
}

func appendNextEvent(out, payload []byte) []byte {
	out = append(out, "event: next\ndata: "...)
	out = append(out, payload...)
	return append(out, "\n\n"...)
}
