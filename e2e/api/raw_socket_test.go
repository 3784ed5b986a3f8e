package api

import (
	"context"
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
)

const (
	modern = "graphql-transport-ws"
	legacy = "graphql-ws"
)

// A wire is a websocket that does nothing by itself, not even read.
type wire struct {
	*websocket.Conn
	t *testing.T
}

// upgrade returns the handshake's status, and a wire if that is 101.
func (p person) upgrade(t *testing.T, with http.Header, protocols ...string) (wire, int) {
	t.Helper()
	options := &websocket.DialOptions{Subprotocols: protocols, HTTPHeader: with}
	conn, res, err := websocket.Dial(t.Context(), p.URL+"/graphql", options) //nolint:bodyclose // The library owns the body.
	require.NotNil(t, res, err)
	if err == nil {
		conn.SetReadLimit(-1)
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return wire{conn, t}, res.StatusCode
}

func (p person) dial(t *testing.T, protocols ...string) wire {
	t.Helper()
	w, status := p.upgrade(t, nil, protocols...)
	require.Equal(t, http.StatusSwitchingProtocols, status)
	return w
}

// open dials, signs in and waits for the acknowledgement.
func (p person) open(t *testing.T, protocol string) wire {
	t.Helper()
	w := p.dial(t, protocol)
	w.init(p.Token)
	w.expect("connection_ack")
	return w
}

func (w wire) init(token string) {
	w.t.Helper()
	payload := vars{}
	if token != "" {
		payload["Authorization"] = "Bearer " + token
	}
	w.send(vars{"type": "connection_init", "payload": payload})
}

func (w wire) start(id, query string, args vars) {
	w.t.Helper()
	verb := map[string]string{modern: "subscribe", legacy: "start"}[w.Subprotocol()]
	w.send(vars{"type": verb, "id": id, "payload": vars{"query": query, "variables": args}})
}

func (w wire) send(message vars) {
	w.t.Helper()
	w.sendText(toJSON(w.t, message))
}

func (w wire) sendText(text string) {
	w.t.Helper()
	require.NoError(w.t, w.Write(w.t.Context(), websocket.MessageText, []byte(text)))
}

func (w wire) receive() (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(w.t.Context(), testclient.Patience)
	defer cancel()
	_, data, err := w.Read(ctx)
	return gjson.ParseBytes(data), err
}

// expect waits for a message of a type, passing over keep-alives unless it is one.
func (w wire) expect(messageType string) gjson.Result {
	w.t.Helper()
	for {
		message, err := w.receive()
		require.NoError(w.t, err)
		if got := message.Get("type").String(); got == messageType || got != "ping" && got != "ka" {
			require.Equal(w.t, messageType, got, message.Raw)
			return message
		}
	}
}

// closeCode reads to the end. The code is -1 if no close frame came.
func (w wire) closeCode() int {
	w.t.Helper()
	for {
		if _, err := w.receive(); err != nil {
			require.NotErrorIs(w.t, err, context.DeadlineExceeded, "the socket stayed open")
			return int(websocket.CloseStatus(err))
		}
	}
}
