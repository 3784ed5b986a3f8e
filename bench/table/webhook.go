package table

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

// webhookInbox counts the comments that webhooks bring, and times each from its commit.
type webhookInbox struct {
	mu  sync.Mutex
	lag load.Latency
}

func (in *webhookInbox) receive(_ http.ResponseWriter, request testenv.Request) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, change := range request.Body.Get("data").Array() {
		if change.Get("type").Str == "message.added" && !request.Forged {
			in.lag.Record(time.Since(change.Get("at").Time()))
		}
	}
}

// take waits for that many comments, and returns their lags.
func (in *webhookInbox) take(count int) (load.Latency, error) {
	for deadline := time.Now().Add(testclient.Patience); ; time.Sleep(10 * time.Millisecond) {
		in.mu.Lock()
		lag, got := in.lag, in.lag.Count()
		if got == count {
			in.lag = load.NewLatency()
		}
		in.mu.Unlock()
		if got == count {
			return lag, nil
		}
		if got > count || time.Now().After(deadline) {
			return lag, fmt.Errorf("webhooks brought %d comments of %d", got, count)
		}
	}
}

// webhook writes for five times as long as other scenarios, so that a lag which grows would show.
func (s *session) webhook(ctx context.Context) error {
	inbox := &webhookInbox{lag: load.NewLatency()}
	receiver := testenv.StartReceiver(inbox.receive)
	defer receiver.Close()
	database, err := s.rig.NewDatabase(ctx)
	if err != nil {
		return err
	}
	server, err := s.startVisited(ctx, database, "PARLEY_WEBHOOK_URL="+receiver.URL, "PARLEY_WEBHOOK_SECRET="+testenv.WebhookSecret)
	if err != nil {
		return err
	}
	r, err := createRoom(ctx, server)
	if err != nil {
		return err
	}
	length := 5 * s.roundLength()
	for _, plan := range []load.Plan{load.Paced(100, length), {Workers: writers, Duration: length}} {
		written, err := load.Drive(ctx, server.Addr, plan, r.writer(func([]byte) {}))
		if err != nil {
			return err
		}
		lag, err := inbox.take(written.Ops)
		if err != nil {
			return err
		}
		s.judge(report.Verdict{
			What: fmt.Sprintf("seconds of lag, p99, at %.0f writes a second", written.PerSecond()), Value: lag.Percentile(99).Seconds(), Target: report.AtMost(2),
		})
	}
	return nil
}
