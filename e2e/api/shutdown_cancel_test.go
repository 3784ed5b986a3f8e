package api

import (
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

const cancelRequestCode = 80877102

// interceptCancels relays sessions to a database, and hands over each connection that asks to cancel a query.
func interceptCancels(t *testing.T, databaseURL string) (relayURL string, _ <-chan net.Conn) {
	t.Helper()
	address, err := url.Parse(databaseURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, listener.Close()) })
	upstream, cancels := address.Host, make(chan net.Conn, 100)
	relay := func(client net.Conn) {
		header := make([]byte, 8)
		if _, err := io.ReadFull(client, header); err == nil && binary.BigEndian.Uint32(header[4:]) == cancelRequestCode {
			cancels <- client
			return
		}
		defer client.Close()
		if server, err := net.Dial("tcp", upstream); err == nil {
			_, _ = server.Write(header)
			go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
			_, _ = io.Copy(client, server)
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	address.Host = listener.Addr().String()
	return address.String(), cancels
}

// PgBouncer 1.18 crashes when the sender of a cancellation hangs up first.
func TestAStoppingNodeWaitsForTheAnswerToItsCancellations(t *testing.T) {
	t.Parallel()
	databaseURL := testenv.PostgresURL(t)
	relayURL, cancels := interceptCancels(t, databaseURL)
	_, node := startBinary(t, sqlite, "DATABASE_URL="+relayURL)
	db := databaseAt(t, databaseURL)
	obstacle, err := db.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = obstacle.ExecContext(t.Context(), "LOCK TABLE change_readers")
	require.NoError(t, err)
	eventually(t, true, func() bool {
		return len(db.rows(t, "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")) > 0
	})

	stopped := make(chan error, 1)
	go func() { stopped <- node.Stop() }()

	select {
	case cancel := <-cancels:
		require.NoError(t, obstacle.Rollback(), "the query ends by itself")
		require.NoError(t, cancel.SetDeadline(time.Now().Add(200*time.Millisecond)))
		_, err = io.Copy(io.Discard, cancel)
		require.ErrorIs(t, err, os.ErrDeadlineExceeded, "the node hung up")
		require.NoError(t, cancel.Close())
	case <-time.After(testclient.Patience):
		require.Fail(t, "the node cancelled nothing")
	}
	assert.NoError(t, <-stopped)
}
