package ws

import (
	"cmp"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"github.com/parley/parley/internal/api/engine"
	"github.com/parley/parley/internal/api/transport/quota"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/batch"
	"github.com/parley/parley/internal/lib/scope"
)

// missedPings is how many periods a peer may stay silent.
const missedPings = 3

// socket is one websocket. While it is idle it costs one goroutine, waiting to read.
type socket struct {
	server   *Server
	protocol *protocol
	wire     wire
	openedAt time.Time
	peer     scope.Peer
	// upgradeBearer is the upgrade request's token, kept until connection_init.
	upgradeBearer string
	// pingedAt belongs to the sweep.
	pingedAt time.Time
	// viewer is nil until connection_init is accepted.
	viewer       atomic.Pointer[domain.Viewer]
	initReceived atomic.Bool
	closing      atomic.Bool
	// wakes counts the calls of wake that the flusher has not yet answered.
	wakes atomic.Int32

	mu sync.Mutex
	// running is replaced and never changed, so the flusher can walk it without the lock.
	running  []*running
	inFlight sync.WaitGroup
}

// ServeHTTP returns once the socket is open, which frees net/http's goroutine and buffers.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := s.Connections.Admit(quota.Websocket); err != nil {
		w.Header().Set("Retry-After", "1")
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	chosen := chooseProtocol(r)
	upgrader := ws.HTTPUpgrader{Timeout: s.SocketTimeout, Protocol: func(name string) bool { return chosen != nil && name == chosen.name }}
	conn, buffered, _, err := upgrader.Upgrade(r, w)
	if err != nil {
		if conn != nil {
			_ = conn.Close()
		}
		s.Connections.Release(quota.Websocket)
		return
	}
	now := time.Now()
	opened := &socket{server: s, protocol: chosen, openedAt: now, pingedAt: now, upgradeBearer: onlyBearer(r.Header.Get("Authorization"))}
	opened.peer = s.Proxies.PeerOf(r)
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	opened.wire.start(conn, early, s.SocketTimeout)
	if chosen == nil {
		opened.close(closeUnknownProtocol, "Subprotocol not acceptable")
	}
	s.add(opened)
	go opened.guard(opened.serve)
}

func (s *socket) serve() {
	defer s.end()
	for {
		text, err := s.wire.read()
		if err != nil {
			s.explain(err)
			return
		}
		if !s.closing.Load() {
			// On a goroutine of its own, so that the stack which execution grows is not kept while the socket idles.
			var handled sync.WaitGroup
			handled.Add(1)
			batch.Go(func() {
				defer handled.Done()
				s.guard(func() { s.handle(text) })
			})
			handled.Wait()
		}
	}
}

// explain tells a peer that is still there what was wrong with its frames.
func (s *socket) explain(err error) {
	_, isProtocolError := errors.AsType[ws.ProtocolError](err)
	switch {
	case errors.Is(err, wsutil.ErrMessageTooLarge):
		s.close(ws.StatusMessageTooBig, engine.ErrTooLarge.Error())
	case errors.Is(err, wsutil.ErrInvalidUTF8):
		s.close(ws.StatusInvalidFramePayloadData, "Text is not valid UTF-8")
	case isProtocolError:
		s.close(ws.StatusProtocolError, err.Error())
	default:
		return
	}
	s.wire.discard()
}

func (s *socket) end() {
	s.wire.drop()
	for _, op := range s.operations() {
		s.remove(op)
	}
	if s.wire.stalled.Load() && !s.closing.Load() {
		s.server.Metrics.SlowClientDrops.Inc()
	}
	if viewer := s.viewer.Load(); viewer != nil {
		s.server.Presence.AddConnection(viewer.ID, -1)
	}
	s.server.remove(s)
	s.server.Connections.Release(quota.Websocket)
}

func (s *socket) close(code ws.StatusCode, reason string) {
	if s.closing.CompareAndSwap(false, true) {
		s.wire.close(code, reason)
	}
}

// restart closes the socket once its queries and mutations have been answered.
func (s *socket) restart() {
	s.mu.Lock()
	wasClosing := s.closing.Swap(true)
	s.mu.Unlock()
	if !wasClosing {
		s.inFlight.Wait()
		s.wire.close(closeRestart, "The server is restarting")
	}
}

// check is called by the sweep, and must not block.
func (s *socket) check(now time.Time) {
	period := s.server.SocketTimeout
	viewer := s.viewer.Load()
	switch {
	case s.closing.Load():
	case now.Sub(time.Unix(0, s.wire.heardAt.Load())) > missedPings*period:
		s.wire.drop()
	case !s.initReceived.Load() && now.Sub(s.openedAt) > period:
		go s.close(closeInitTimeout, "Connection initialisation timeout")
	case viewer == nil || s.closeIfSignedOut(*viewer, now):
	case now.Sub(s.pingedAt) >= period:
		s.pingedAt = now
		go s.ping()
	}
}

// closeIfSignedOut closes the socket if its token has expired or its user has been erased. It does not block.
func (s *socket) closeIfSignedOut(viewer domain.Viewer, now time.Time) bool {
	err := s.server.Sessions.Check(viewer, now)
	if err != nil {
		go s.close(closeForbidden, err.Error())
	}
	return err != nil
}

func (s *socket) ping() {
	if s.protocol.isLegacy {
		s.wire.write(keepAliveFrame)
	}
	s.wire.write(pingFrame)
}

func (s *socket) handle(text []byte) {
	m, err := s.protocol.parse(text)
	legacy := s.protocol.isLegacy
	switch {
	case err != nil:
		s.close(closeBadMessage, err.Error())
	case m.Type == "connection_init":
		s.initialise(m)
	case m.Type == s.protocol.start:
		s.start(m)
	case m.Type == s.protocol.stop:
		s.stop(m.ID)
	case m.Type == "ping" && !legacy:
		s.wire.write(pongFrame)
	case m.Type == "pong" && !legacy:
	case m.Type == "connection_terminate" && legacy:
		s.close(ws.StatusNormalClosure, "")
	default:
		s.close(closeBadMessage, "Unknown message type")
	}
}

func (s *socket) initialise(m message) {
	if s.initReceived.Swap(true) {
		s.close(closeSecondInit, "Too many initialisation requests")
		return
	}
	authorization, err := m.authorization()
	if err != nil {
		s.close(closeBadMessage, err.Error())
		return
	}
	authorization = cmp.Or(authorization, s.upgradeBearer)
	s.upgradeBearer = ""
	ctx := s.server.Engine.Deadline(time.Now())
	viewer, err := s.server.Sessions.Viewer(ctx, authorization, time.Now())
	if err != nil {
		s.refuseInit(s.server.Engine.Refuse(ctx, err))
		return
	}
	s.wire.write(ackFrame)
	if s.protocol.isLegacy {
		s.wire.write(keepAliveFrame)
	}
	s.viewer.Store(&viewer)
	s.server.Presence.AddConnection(viewer.ID, +1)
}

func (s *socket) refuseInit(refusal engine.Response) {
	if s.protocol.isLegacy {
		errs := refusal.EncodedErrors()
		s.wire.write(envelope(`{"type":"connection_error"`).wrap(nil, errs[1:len(errs)-1]))
	}
	code := closeTryLater
	if refusal.Has(domain.CodeUnauthenticated) {
		code = closeForbidden
	}
	s.close(code, refusal.Errors[0].Message)
}
