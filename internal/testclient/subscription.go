package testclient

import (
	"context"
	"fmt"
	"io"

	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Subscription is one operation running on a socket.
type Subscription struct {
	Socket *Socket
	id     string
	frames chan Frame
}

// Subscribe starts an operation on a socket of its own. The server does not acknowledge it:
// to be sure of every later event, pass an eventCursor as `after`.
func (c Client) Subscribe(t T, query string, vars Vars) *Subscription {
	t.Helper()
	return c.Connect(t).Subscribe(t, query, vars)
}

// Subscribe starts an operation of any kind.
func (s *Socket) Subscribe(t T, query string, vars Vars) *Subscription {
	t.Helper()
	sub, err := s.Start(t.Context(), query, vars)
	require.NoError(t, err)
	return sub
}

// Receive waits for the next result. The protocol's `error` message is a response with errors only,
// `complete` is io.EOF, and a closed socket is an error for websocket.CloseStatus.
func (s *Subscription) Receive(ctx context.Context) (Response, error) {
	select {
	case frame := <-s.frames:
		return frame.response()
	case <-s.Socket.closed:
		if len(s.frames) > 0 {
			return (<-s.frames).response()
		}
		return Response{}, fmt.Errorf("the socket closed: %w", s.Socket.err)
	case <-ctx.Done():
		return Response{}, fmt.Errorf("wait for an event: %w", ctx.Err())
	}
}

// Result waits for the next result, with or without errors.
func (s *Subscription) Result(t T) Response {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	res, err := s.Receive(ctx)
	require.NoError(t, err)
	return res
}

// Next waits for an event without errors, and returns the value of its one root field.
func (s *Subscription) Next(t T) gjson.Result {
	t.Helper()
	res := s.Result(t)
	require.NoError(t, res.Err())
	return res.Data.Get("*")
}

// Failure waits for the next result, which should be an error.
func (s *Subscription) Failure(t T) Error {
	t.Helper()
	res := s.Result(t)
	require.NotEmpty(t, res.Errors, "got %.500s", res.Body)
	return res.Errors[0]
}

// Complete tells the server to stop the operation.
func (s *Subscription) Complete(t T) {
	t.Helper()
	require.NoError(t, wsjson.Write(t.Context(), s.Socket.conn, Frame{Type: "complete", ID: s.id}))
}

func (f Frame) response() (Response, error) {
	switch f.Type {
	case "next":
		return ParseResponse(f.Payload)
	case "error":
		return ParseResponse(fmt.Appendf(nil, `{"errors":%s}`, f.Payload))
	case "complete":
		return Response{}, io.EOF
	default:
		return Response{}, fmt.Errorf("unexpected %q message", f.Type)
	}
}

// Started returns once the server has begun or refused the subscription, which no message says: it reads a socket's messages in order.
func (s *Subscription) Started(t T) *Subscription {
	t.Helper()
	s.Socket.Subscribe(t, "{ __typename }", nil).Result(t)
	return s
}

// IsQuiet reports whether nothing has arrived that is still to be read.
func (s *Subscription) IsQuiet() bool { return len(s.frames) == 0 }
