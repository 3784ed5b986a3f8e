package workload

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/e2e/chaos/history"
	"github.com/parley/parley/e2e/chaos/rig"
	"github.com/parley/parley/internal/testclient"
)

const retryPause = 25 * time.Millisecond

// caller is one goroutine's way to the site, with its own share of the seed.
type caller struct {
	*Workload
	rand *rand.Rand
}

func (w *Workload) newCaller() caller {
	return caller{w, rand.New(rand.NewPCG(w.seed, w.callers.Add(1)))}
}

// fork returns a source of choices for another goroutine.
func (c caller) fork() *rand.Rand { return rand.New(rand.NewPCG(c.rand.Uint64(), c.rand.Uint64())) }

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (c caller) oneIn(n int) bool { return c.rand.IntN(n) == 0 }

func (c caller) anyNode() *rig.Node { return pick(c.rand, c.site.Nodes) }

// answer is the response that settled a request. Its span is that of the last attempt.
type answer struct {
	testclient.Response
	history.Span
	node     string
	attempts int
}

// ask does what clients are told to: it tries any node until one answers with something other than UNAVAILABLE.
func (c caller) ask(ctx context.Context, as *user, document string, vars testclient.Vars) answer {
	ctx, cancel := context.WithTimeout(ctx, testclient.Patience)
	defer cancel()
	for a := (answer{attempts: 1}); ; a.attempts++ {
		node := c.anyNode()
		var err error
		a.node, a.Start = node.Name, c.History.Now()
		a.Response, err = node.As(as.token).Do(ctx, document, vars)
		a.End = c.History.Now()
		switch {
		case a.Code() == "INTERNAL":
			c.surprise(a.Span, "%s answered %.80q with %s", a.node, document, a.Body)
		case err == nil && a.Code() != "UNAVAILABLE":
			return a
		}
		if ctx.Err() != nil {
			a.attempts++
			a.Errors = []testclient.Error{{Message: fmt.Sprint(err, a.Err()), Extensions: testclient.Extensions{Code: "NO_ANSWER"}}}
			c.abort(fmt.Errorf("%.80q was never answered: %w", document, a.Err()))
			return a
		}
		time.Sleep(retryPause)
	}
}

// read asks for something that cannot be refused.
func (c caller) read(ctx context.Context, as *user, document string, vars testclient.Vars) (answer, bool) {
	a := c.ask(ctx, as, document, vars)
	if a.Err() != nil {
		c.surprise(a.Span, "%s answered %.80q %v with %v", a.node, document, vars, a.Err())
	}
	return a, a.Err() == nil
}

// write sends a mutation and records it. The result is the payload's message, if it has one.
func (c caller) write(ctx context.Context, as *user, w history.Write, document string, input testclient.Vars) (history.Write, gjson.Result) {
	start := c.History.Now()
	a := c.ask(ctx, as, document, testclient.Vars{"input": input})
	result := a.Data.Get("*.message")
	w.Span, w.Actor = history.Span{Start: start, End: a.End}, as.name
	w.Attempts, w.Refusal, w.Result = a.attempts, a.Code(), itemOf(result)
	c.History.Writes.Add(w)
	return w, result
}

func (c caller) surprise(when history.Span, format string, args ...any) {
	c.History.Surprises.Add(history.Surprise{Span: when, What: fmt.Sprintf(format, args...)})
}

func itemOf(message gjson.Result) history.Item {
	return history.Item{ID: message.Get("id").Str, Body: message.Get("body").Str, CreatedAt: message.Get("createdAt").Str}
}
