package ws

import (
	"context"
	"slices"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/parley/parley/internal/api/engine"
	"github.com/parley/parley/internal/api/fanout"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/jobs"
	"github.com/parley/parley/internal/lib/scope"
)

const maxSocketOperations = 100

var errTooManyOperations = domain.Errorf(domain.CodeTooComplex, "a socket may run at most %d operations at once", maxSocketOperations)

// running is an operation on a socket.
type running struct {
	id   string
	next envelope
	// subscription is nil for a query or a mutation.
	subscription *fanout.Subscription
	// stopped is set, under the socket's lock, for a query or a mutation whose answer is no longer wanted.
	stopped bool
	// abandon stops the execution of a query or a mutation. Only a query heeds it.
	abandon context.CancelFunc
}

func (s *socket) start(m message) {
	viewer := s.viewer.Load()
	began := time.Now()
	switch {
	case viewer == nil:
		s.close(closeNotInitialised, "Unauthorized")
		return
	case s.closeIfSignedOut(*viewer, began):
		return
	case s.protocol.isLegacy:
		s.cancel(m.ID)
	case s.find(m.ID) != nil:
		s.close(closeDuplicateID, "Subscriber for "+m.ID+" already exists")
		return
	}
	s.server.Presence.Seen(viewer.ID, began)
	ctx := s.server.Engine.Deadline(began)
	r := &running{id: m.ID, next: newEnvelope(s.protocol.next, m.ID)}
	op, err := s.prepare(m)
	switch {
	case err != nil:
		refusal := s.server.Engine.Refuse(ctx, err)
		s.server.Engine.Observe("", refusal, began)
		s.wire.write(s.protocol.errorFrame(m.ID, refusal))
	case op.Kind() == ast.Subscription:
		s.server.Engine.Observe(ast.Subscription, s.subscribe(ctx, r, op, *viewer), began)
	default:
		s.respondLater(r, op, *viewer, began)
	}
}

func (s *socket) respondLater(r *running, op *engine.Operation, viewer domain.Viewer, began time.Time) {
	wanted, abandon := context.WithCancel(context.Background())
	r.abandon = abandon
	if !s.add(r) {
		return
	}
	go s.guard(func() {
		defer s.inFlight.Done()
		ctx := s.server.Engine.Deadline(began)
		if op.Kind() == ast.Mutation {
			ctx = scope.WithPeer(ctx, s.peer)
		}
		result := op.Respond(ctx, wanted, viewer)
		s.answer(r, result)
		s.server.Engine.Observe(op.Kind(), result, began)
	})
}

func (s *socket) prepare(m message) (*engine.Operation, error) {
	if len(s.operations()) >= maxSocketOperations {
		return nil, errTooManyOperations
	}
	if m.refusal != nil {
		return nil, m.refusal
	}
	return s.server.Engine.Prepare(m.request)
}

func (s *socket) subscribe(ctx context.Context, r *running, op *engine.Operation, viewer domain.Viewer) (refusal engine.Response) {
	r.subscription, refusal = op.Subscribe(ctx, fanout.Subscriber{Viewer: viewer, Peer: s.peer, Wake: s.wake})
	switch {
	case refusal.Refused:
		s.wire.write(s.protocol.errorFrame(r.id, refusal))
	case !s.add(r):
		r.subscription.Close()
	case r.subscription.IsBehind():
		// The flusher did not know of it when it was last woken.
		s.wake()
	}
	return refusal
}

func (s *socket) answer(r *running, result engine.Response) {
	if !s.remove(r) {
		return
	}
	defer s.server.Sending.Track(result.Text, s.wire.drop)()
	frames := r.next.wrap(nil, result.Text.Bytes)
	frames = newEnvelope("complete", r.id).wrap(frames, nil)
	s.wire.write(frames)
}

// guard drops the connection after a panic, so that the client resumes on a new one.
func (s *socket) guard(work func()) {
	if jobs.Log(s.server.Log, "a websocket", work) {
		s.wire.drop()
	}
}

func (s *socket) stop(id string) {
	if s.cancel(id) && s.protocol.isLegacy {
		s.wire.write(newEnvelope("complete", id).wrap(nil, nil))
	}
}

// cancel frees an ID. A query or a mutation still counts against the limit until it ends.
func (s *socket) cancel(id string) bool {
	r := s.find(id)
	if r == nil {
		return false
	}
	if r.subscription != nil {
		return s.remove(r)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r.stopped = true
	r.abandon()
	return true
}

func (s *socket) operations() []*running {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running
}

func (s *socket) find(id string) *running {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.running, func(r *running) bool { return r.id == id && !r.stopped }); i >= 0 {
		return s.running[i]
	}
	return nil
}

// add reports false if the socket is closing.
func (s *socket) add(r *running) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing.Load() {
		return false
	}
	if r.subscription == nil {
		s.inFlight.Add(1)
	}
	s.countViewer(r, +1)
	s.running = append(slices.Clip(s.running), r)
	return true
}

// remove reports whether the client still waited for the operation.
func (s *socket) remove(r *running) bool {
	s.mu.Lock()
	i := slices.Index(s.running, r)
	wanted := !r.stopped
	if i >= 0 {
		s.running = slices.Concat(s.running[:i], s.running[i+1:])
		s.countViewer(r, -1)
	}
	s.mu.Unlock()
	if i < 0 {
		return false
	}
	if r.subscription != nil {
		r.subscription.Close()
	} else {
		r.abandon()
	}
	return wanted
}

// countViewer counts a socket once for a room, however many subscriptions it has to it.
func (s *socket) countViewer(r *running, step int) {
	room := r.room()
	hasOther := slices.ContainsFunc(s.running, func(other *running) bool { return other.room() == room })
	if room != 0 && !hasOther {
		s.server.Presence.AddViewer(room, r.subscription.User(), step)
	}
}

func (r *running) room() domain.PlaceID {
	if r.subscription == nil {
		return 0
	}
	return r.subscription.Room()
}
