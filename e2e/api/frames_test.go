package api

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
)

// sendFrames opens a websocket, and sends frames that a client library would refuse to.
func (p person) sendFrames(t *testing.T, frames ...ws.Frame) net.Conn {
	t.Helper()
	conn, _, _, err := ws.Dialer{Protocols: []string{modern}}.Dial(t.Context(), "ws"+strings.TrimPrefix(p.URL, "http")+"/graphql")
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(testclient.Patience)))
	for _, frame := range frames {
		require.NoError(t, ws.WriteFrame(conn, ws.MaskFrame(frame)))
	}
	return conn
}

// nextFrame returns a text frame's text, or "close" and the code.
func nextFrame(t *testing.T, conn net.Conn) string {
	t.Helper()
	frame, err := ws.ReadFrame(conn) //nolint:staticcheck // The peer is the server under test.
	require.NoError(t, err)
	if frame.Header.OpCode != ws.OpClose {
		return string(frame.Payload)
	}
	code, _ := ws.ParseCloseFrameData(frame.Payload)
	return fmt.Sprint("close ", code)
}

func closeFrame(code ws.StatusCode, reason string) ws.Frame {
	return ws.NewCloseFrame(ws.NewCloseFrameBody(code, reason))
}

func TestATextMessageMustBeUTF8AsAWhole(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		for text, want := range map[string]string{
			"字🎉\ufffd":         `{"type":"pong"}`,
			"\xff":             "close 1007",
			"\xe5\xad":         "close 1007", // cut short
			"\xc0\xaf":         "close 1007", // overlong
			"\xed\xa0\x80":     "close 1007", // a surrogate
			"\xf4\x90\x80\x80": "close 1007", // beyond U+10FFFF
		} {
			head, tail := `{"type": "ping", "note": "`+text[:1], text[1:]+`"}`
			whole := s.guest().sendFrames(t, ws.NewTextFrame([]byte(head+tail)))
			split := s.guest().sendFrames(t, ws.NewFrame(ws.OpText, false, []byte(head)), ws.NewPongFrame([]byte("\xff")),
				ws.NewFrame(ws.OpContinuation, true, []byte(tail)))

			assert.Equal(t, want, nextFrame(t, whole), "%q", text)
			assert.Equal(t, want, nextFrame(t, split), "%q in fragments", text)
		}
		assert.Equal(t, "close 1007", nextFrame(t, s.guest().sendFrames(t, ws.NewTextFrame([]byte("{}\xe5\xad")))))
	})
}

func TestOnlyAValidCloseFrameIsEchoed(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		answerTo := func(frame ws.Frame) string { return nextFrame(t, s.guest().sendFrames(t, frame)) }
		for _, code := range []ws.StatusCode{1000, 1001, 1003, 1007, 1011, 1012, 1013, 1014, 3000, 4999} {
			assert.Equal(t, fmt.Sprint("close ", code), answerTo(closeFrame(code, "再见")))
		}
		for _, code := range []ws.StatusCode{0, 999, 1004, 1005, 1006, 1015, 1016, 2999, 5000, 65535} {
			assert.Equal(t, "close 1002", answerTo(closeFrame(code, "")), code)
		}
		assert.Equal(t, "close 0", answerTo(ws.NewCloseFrame(nil)))
		assert.Equal(t, "close 1002", answerTo(ws.NewCloseFrame([]byte{3})))
		assert.Equal(t, "close 1007", answerTo(closeFrame(1000, "\xff")))
	})
}

func TestACloseFrameInsideAMessageEndsTheConnection(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		conn := s.guest().sendFrames(t, ws.NewFrame(ws.OpText, false, []byte(`{"type": "ping"}`)), closeFrame(1000, ""))

		assert.Equal(t, "close 1000", nextFrame(t, conn))
		_, err := ws.ReadFrame(conn) //nolint:staticcheck // The peer is the server under test.
		assert.ErrorIs(t, err, io.EOF)
	})
}
