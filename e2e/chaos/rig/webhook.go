package rig

import (
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/parley/parley/internal/testenv"
)

// Webhook is a receiver that refuses some requests, hangs up on others, and is slow with some that it accepts.
type Webhook struct {
	receiver *testenv.Receiver

	mu       sync.Mutex
	attempts []Attempt
}

// Attempt is a request, and whether the receiver said that it has it.
type Attempt struct {
	testenv.Request
	Accepted bool
}

func startWebhook(tb testing.TB) *Webhook {
	tb.Helper()
	w := new(Webhook)
	w.receiver = testenv.StartReceiver(w.answer)
	tb.Cleanup(w.receiver.Close)
	return w
}

func (w *Webhook) answer(response http.ResponseWriter, request testenv.Request) {
	const refuse, hangUp, dawdle, cycle = 1, 4, 6, 7
	w.mu.Lock()
	turn := len(w.attempts) % cycle
	w.attempts = append(w.attempts, Attempt{request, turn != refuse && turn != hangUp})
	w.mu.Unlock()
	switch turn {
	case refuse:
		response.WriteHeader(http.StatusServiceUnavailable)
	case hangUp:
		panic(http.ErrAbortHandler)
	case dawdle:
		time.Sleep(500 * time.Millisecond)
	}
}

// Attempts returns the requests so far, in order of arrival.
func (w *Webhook) Attempts() []Attempt {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.attempts)
}
