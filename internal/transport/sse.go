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

func (x *exchange) subscribe(ctx context.Context, op *operation) {
	s := x.server
	if err := s.connections.admit("sse"); err != nil {
		x.fail(ctx, http.StatusServiceUnavailable, err)
		return
	}
	defer s.connections.dismiss("sse")
	woken := make(chan struct{}, 1)
	subscription, refusal := op.subscribe(ctx, s.feeds, x.viewer, func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	})
	s.engine.observe(x.kind, refusal, x.arrived)
	if refusal != nil {
		x.openEvents().finish(refusal)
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

func (x *exchange) openEvents() eventStream {
	header := x.w.Header()
	header.Set("Content-Type", mediaEvents+"; charset=utf-8")
	header.Set("Cache-Control", "no-store")
	header.Set("X-Accel-Buffering", "no")
	return eventStream{x}
}

const sseComment = ":\n\n"

func (e eventStream) relay(subscription *feed.Subscription, woken <-chan struct{}) error {
	config := e.server.config
	ticker := time.NewTicker(min(config.SocketTimeout, config.OnlineTimeout/3))
	defer ticker.Stop()
	var expiry <-chan time.Time
	if e.viewer.SignedIn() {
		expiry = time.After(time.Until(e.viewer.ExpiresAt.Std()))
	}
	err := e.send([]byte(sseComment))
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
				err = e.send([]byte(sseComment))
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

// drain sends all that is ready.
func (e eventStream) drain(subscription *feed.Subscription) error {
	buffer := takeBuffer()
	defer buffer.release()
	for {
		out, taken, ended := subscription.Take(buffer.bytes[:0], appendNextEvent)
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

func appendNextEvent(out, payload []byte) []byte {
	return append(append(append(out, "event: next\ndata: "...), payload...), "\n\n"...)
}
