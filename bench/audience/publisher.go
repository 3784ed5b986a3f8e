package audience

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
)

// Publisher posts numbered messages that carry the time they were sent.
type Publisher struct {
	Addr string
	// Request wraps a message's text for the server.
	Request func(text string) []byte
	// Tokens, if set, sign the messages in turn, in place of chatter's.
	Tokens []string

	mu    sync.Mutex
	posts []post
}

type post struct{ sent, acknowledged time.Time }

// Text is message n as an audience expects it.
func Text(n int, sent time.Time) string {
	return fmt.Sprintf("%c%d %d %s", chatter.Mark, n, sent.UnixMicro(), chatter.Phrase(n))
}

// Published is how many messages have been sent.
func (p *Publisher) Published() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.posts)
}

// Publish posts messages to a plan.
func (p *Publisher) Publish(ctx context.Context, plan load.Plan) error {
	_, err := load.Drive(ctx, p.Addr, plan, func(conn *load.Conn) load.Op {
		return func(int) error { return p.post(conn) }
	})
	return err
}

// Flood posts messages as fast as the audience takes them: its average subscriber stays about backlog behind.
func (p *Publisher) Flood(ctx context.Context, plan load.Plan, audience *Audience, backlog int) error {
	var gate sync.Mutex // so that one worker polls the audience, not all
	_, err := load.Drive(ctx, p.Addr, plan, func(conn *load.Conn) load.Op {
		return func(int) error {
			gate.Lock()
			err := audience.Await(p.Published() - backlog)
			gate.Unlock()
			if err != nil {
				return err
			}
			return p.post(conn)
		}
	})
	return err
}

func (p *Publisher) post(conn *load.Conn) error {
	p.mu.Lock()
	n, sent := len(p.posts), time.Now()
	p.posts = append(p.posts, post{sent: sent})
	p.mu.Unlock()

	token := chatter.Token(n)
	if p.Tokens != nil {
		token = p.Tokens[n%len(p.Tokens)]
	}
	answer, err := conn.Post(token, p.Request(Text(n, sent)))
	if err != nil {
		return err
	}
	if bytes.Contains(answer, []byte(`"errors"`)) {
		return fmt.Errorf("publish message %d: %s", n, answer)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.posts[n].acknowledged = time.Now()
	return nil
}

// Check holds an audience's order to what was published: every message once, and never
// after one that was sent later than it was acknowledged. Call it when nothing is in flight.
func (p *Publisher) Check(order []int) error {
	if len(order) != len(p.posts) {
		return fmt.Errorf("%d messages were published and %d delivered", len(p.posts), len(order))
	}
	seen := make([]bool, len(p.posts))
	var latestSent time.Time
	for _, n := range order {
		if n >= len(seen) || seen[n] {
			return fmt.Errorf("message %d was delivered more often than it was published", n)
		}
		seen[n] = true
		if p.posts[n].acknowledged.Before(latestSent) {
			return fmt.Errorf("message %d was delivered after a later one", n)
		}
		if p.posts[n].sent.After(latestSent) {
			latestSent = p.posts[n].sent
		}
	}
	return nil
}
