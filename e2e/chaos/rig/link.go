package rig

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	toxiproxy "github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
)

// Link is the network between one node and one server, through toxiproxy.
type Link struct{ proxy *toxiproxy.Proxy }

func newLink(tb testing.TB, upstream string) *Link {
	tb.Helper()
	server := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(server, upstream, "127.0.0.1:"+freePort(tb), upstream)
	require.NoError(tb, proxy.Start())
	tb.Cleanup(proxy.Stop)
	return &Link{proxy}
}

// Addr is where the node connects.
func (l *Link) Addr() string { return l.proxy.Listen }

// Cut closes every connection and refuses new ones.
func (l *Link) Cut() { l.proxy.Stop() }

// Stall holds back everything in both directions. Mend then delivers it, late.
func (l *Link) Stall(tb testing.TB) {
	tb.Helper()
	const hour = `{"latency": 3600000}`
	l.poison(tb, "latency", "upstream", hour)
	l.poison(tb, "latency", "downstream", hour)
}

// Swallow discards whatever the node sends, and closes nothing.
func (l *Link) Swallow(tb testing.TB) {
	tb.Helper()
	l.poison(tb, "timeout", "upstream", `{"timeout": 0}`)
}

// LoseCommitReplies lets PostgreSQL commit, and closes the connection in place of saying so.
func (l *Link) LoseCommitReplies(tb testing.TB) {
	tb.Helper()
	l.poison(tb, "lost_commit", "downstream", `{"hangUp": true}`)
}

// WithholdCommitReplies lets PostgreSQL commit, and leaves the node waiting to hear of it.
func (l *Link) WithholdCommitReplies(tb testing.TB) {
	tb.Helper()
	l.poison(tb, "lost_commit", "downstream", `{"hangUp": false}`)
}

// Mend undoes every fault.
func (l *Link) Mend(tb testing.TB) {
	tb.Helper()
	l.proxy.Toxics.ResetToxics(context.Background())
	l.pointAt(tb, l.proxy.Upstream)
}

func (l *Link) pointAt(tb testing.TB, upstream string) {
	tb.Helper()
	// A program that another test is starting may hold the closed listener for a moment.
	Eventually(tb, "the link listens on "+l.Addr(), func() bool {
		return l.proxy.Update(&toxiproxy.Proxy{Listen: l.Addr(), Upstream: upstream, Enabled: true}) == nil
	})
}

func (l *Link) poison(tb testing.TB, toxic, direction, attributes string) {
	tb.Helper()
	spec := fmt.Sprintf(`{"type": %q, "stream": %q, "attributes": %s}`, toxic, direction, attributes)
	_, err := l.proxy.Toxics.AddToxicJson(strings.NewReader(spec))
	require.NoError(tb, err)
}

func init() { toxics.Register("lost_commit", new(lostCommit)) }

type lostCommit struct {
	HangUp bool `json:"hangUp"`
}

// commitComplete is PostgreSQL's CommandComplete message for a COMMIT.
var commitComplete = []byte("C\x00\x00\x00\x0bCOMMIT\x00")

func (c *lostCommit) Pipe(stub *toxics.ToxicStub) {
	for {
		select {
		case <-stub.Interrupt:
			return
		case chunk := <-stub.Input:
			switch {
			case chunk != nil && !bytes.Contains(chunk.Data, commitComplete):
				stub.Output <- chunk
			case chunk == nil || c.HangUp:
				stub.Close()
				return
			}
		}
	}
}
