package testenv

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"
)

// WebhookSecret is the one that a Receiver verifies requests with.
const WebhookSecret = "whsec_dGhlIGtleSBvZiB3ZWJob29rcyBpbiB0ZXN0cyBvbmx5" //nolint:gosec // For tests.

// Receiver is a host application's endpoint for webhooks or checks, on loopback.
type Receiver struct {
	*httptest.Server

	mu       sync.Mutex
	requests []Request
}

// Request is one that a Receiver got. Forged says that its signature was wrong.
type Request struct {
	ID     string
	Body   gjson.Result
	Forged bool
}

// StartReceiver notes each request, and then lets answer respond to it. It must be closed.
func StartReceiver(answer func(http.ResponseWriter, Request)) *Receiver {
	verifier, _ := standardwebhooks.NewWebhook(WebhookSecret) // It is well formed.
	r := new(Receiver)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, incoming *http.Request) {
		body, err := io.ReadAll(incoming.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		request := Request{ID: incoming.Header.Get("Webhook-Id"), Body: gjson.ParseBytes(body), Forged: verifier.Verify(body, incoming.Header) != nil}
		r.mu.Lock()
		r.requests = append(r.requests, request)
		r.mu.Unlock()
		answer(w, request)
	}))
	return r
}

// Requests returns those so far, in order of arrival.
func (r *Receiver) Requests() []Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}
