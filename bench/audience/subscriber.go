package audience

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	"golang.org/x/sys/unix"

	"github.com/parley/parley/bench/chatter"
)

// A lost subscriber waits as long as the graphql-ws client does before its first retry.
const (
	shortestRetryWait = 300 * time.Millisecond
	longestRetryWait  = 3 * time.Second
	maxRetries        = 8
)

var errLost = errors.New("lost the connection")

func lost(cause error) error { return fmt.Errorf("%w: %w", errLost, cause) }

type subscriber struct {
	audience   *Audience
	number     int
	protocol   Protocol
	subscribed func()
	conn       io.Writer
	partial    []byte // the start of a frame whose end has yet to arrive
	position   int
	cursor     []byte
}

// run follows the room until the audience closes or something is wrong, and says which.
func (s *subscriber) run(ctx context.Context, server int) error {
	config := s.audience.config
	for retries := 0; ; retries++ {
		err := s.follow(ctx, config.Addrs[server])
		if !config.Resume || !errors.Is(err, errLost) || ctx.Err() != nil || retries == maxRetries {
			return err
		}
		s.audience.resumed.Add(1)
		time.Sleep(shortestRetryWait + rand.N(longestRetryWait-shortestRetryWait))
		server = (server + 1 + rand.IntN(len(config.Addrs)-1)) % len(config.Addrs)
	}
}

func (s *subscriber) follow(ctx context.Context, addr string) error {
	conn, err := dial(ctx, s.audience.config.Source, s.protocol, addr)
	if err != nil {
		return lost(err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	s.conn, s.partial = conn, nil
	if err := s.send(ws.OpText, s.protocol.hello()); err != nil {
		return err
	}
	return s.listen(conn)
}

func (s *subscriber) listen(conn *net.TCPConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var failure error
	err = raw.Read(func(fd uintptr) (done bool) {
		desk := <-s.audience.desks
		failure = s.drain(int(fd), desk)
		s.audience.desks <- desk
		return failure != nil
	})
	return errors.Join(failure, err)
}

// drain handles all that the socket holds.
func (s *subscriber) drain(fd int, desk *desk) error {
	for {
		kept := copy(desk.buffer, s.partial)
		n, err := unix.Read(fd, desk.buffer[kept:])
		switch {
		case errors.Is(err, unix.EAGAIN):
			return nil
		case err != nil:
			return lost(err)
		case n == 0:
			return lost(io.EOF)
		}
		s.audience.received.Add(int64(n))
		if err := s.consume(desk.buffer[:kept+n], desk); err != nil {
			return err
		}
	}
}

// consume handles the whole frames in data, and keeps the rest for the next read.
func (s *subscriber) consume(data []byte, desk *desk) (err error) {
	read := arrival{desk: desk, at: time.Now().UnixMicro()}
	before := s.position
	for err == nil {
		op, payload, rest, whole := cutFrame(data)
		if !whole {
			break
		}
		err, data = s.onFrame(op, payload, &read), rest
	}
	s.partial = append(s.partial[:0], data...)
	if s.position > before {
		_, cursor, _ := bytes.Cut(read.lastDelivery, []byte(`"cursor":"`))
		cursor, _, _ = bytes.Cut(cursor, []byte(`"`))
		s.cursor = append(s.cursor[:0], cursor...)
		s.audience.delivered.Add(int64(s.position - before))
	}
	return err
}

// arrival is one read from a socket.
type arrival struct {
	desk         *desk
	at           int64 // in Unix microseconds
	lastDelivery []byte
}

func (s *subscriber) onFrame(op ws.OpCode, payload []byte, read *arrival) error {
	switch op {
	case ws.OpText:
		// Centrifuge packs several messages into a frame, one a line.
		for message := range bytes.Lines(payload) {
			if err := s.onMessage(message, read); err != nil {
				return err
			}
		}
		return nil
	case ws.OpPing:
		return s.send(ws.OpPong, payload)
	case ws.OpClose:
		code, reason := ws.ParseCloseFrameData(payload)
		return lost(fmt.Errorf("closed with %d %s", code, reason))
	default:
		return fmt.Errorf("unexpected frame of opcode %d", op)
	}
}

func (s *subscriber) onSummary(message []byte, read *arrival) error {
	count, ok, err := s.audience.config.Summary(message, s.position, func(sent time.Time) {
		read.desk.latency.Record(time.Duration(read.at-sent.UnixMicro()) * time.Microsecond)
	})
	switch s.position += count; {
	case err != nil:
		return fmt.Errorf("%w: %.2000s", err, message)
	case !ok:
		return s.answer(message)
	}
	return nil
}

func (s *subscriber) onMessage(message []byte, read *arrival) error {
	if s.audience.config.Summary != nil {
		return s.onSummary(message, read)
	}
	_, text, found := bytes.Cut(message, []byte{chatter.Mark})
	if !found {
		return s.answer(bytes.TrimSpace(message))
	}
	if inspect := s.audience.config.Inspect; inspect != nil {
		var err error
		if text, err = inspect(s.number, message); err != nil {
			return fmt.Errorf("%w: %.2000s", err, message)
		}
	}
	n, rest := chatter.CutNumber(text)
	sentAt, _ := chatter.CutNumber(rest)
	if err := s.audience.agree(s.position, n); err != nil {
		return err
	}
	s.position++
	read.lastDelivery = message
	read.desk.latency.Record(time.Duration(read.at-int64(sentAt)) * time.Microsecond)
	return nil
}

func (s *subscriber) answer(message []byte) error {
	replies, subscribed, err := s.protocol.answer(message, s.cursor)
	for _, reply := range replies {
		err = errors.Join(err, s.send(ws.OpText, reply))
	}
	if subscribed && err == nil {
		s.subscribed()
	}
	return err
}

// send writes a frame in one call, where wsutil alone would take two.
func (s *subscriber) send(op ws.OpCode, payload []byte) error {
	var frame bytes.Buffer
	if err := wsutil.WriteClientMessage(&frame, op, payload); err != nil {
		return err
	}
	if _, err := frame.WriteTo(s.conn); err != nil {
		return lost(err)
	}
	return nil
}
