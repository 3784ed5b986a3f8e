package transport

import (
	"bytes"
	"context"
	"errors"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/munnerz/goautoneg"
	"github.com/vektah/gqlparser/v2/ast"
	"go.opentelemetry.io/otel/propagation"

	"github.com/parley/parley/internal/api/engine"
	"github.com/parley/parley/internal/api/fanout"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/scope"
)

const (
	mediaJSON    = "application/json"
	mediaGraphQL = "application/graphql-response+json"
	mediaEvents  = "text/event-stream"

	// minGzipSize is where compressing starts to save more than it costs.
	minGzipSize = 4 << 10
)

// exchange is one GraphQL request over HTTP.
type exchange struct {
	server  *Server
	w       http.ResponseWriter
	r       *http.Request
	arrived time.Time
	media   string
	viewer  domain.Viewer
	kind    ast.Operation
	// text holds the question, until it is released.
	text *fanout.Buffer
}

func (s *Server) serveRequest(w http.ResponseWriter, r *http.Request) {
	x := &exchange{server: s, w: w, r: r, arrived: time.Now(), media: negotiate(r.Header.Get("Accept"))}
	ctx := s.engine.Deadline(x.arrived)
	if s.config.Traces {
		ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(r.Header))
	}
	q, status, err := x.read()
	defer x.releaseText()
	if err != nil {
		x.fail(ctx, status, err)
		return
	}
	x.viewer, err = s.config.Sessions.Viewer(ctx, r.Header.Get("Authorization"), x.arrived)
	if err != nil {
		x.fail(ctx, statusOf(err), err)
		return
	}
	q.ByGuest = !x.viewer.SignedIn()
	if known := s.engine.Known(q); known != nil {
		x.kind = ast.Query
		x.reply(known.Respond(ctx, r.Context(), x.viewer, x.arrived))
	} else {
		x.execute(ctx, q)
	}
}

// negotiate picks events only for a client that takes nothing else: urql lists them on every request.
func negotiate(accept string) string {
	if accept == "" || accept == "*/*" || accept == mediaJSON {
		return mediaJSON
	}
	if media := goautoneg.Negotiate(accept, []string{mediaJSON, mediaGraphQL}); media != "" {
		return media
	}
	if strings.Contains(accept, mediaEvents) {
		return mediaEvents
	}
	return mediaJSON
}

func (x *exchange) read() (_ engine.Question, status int, _ error) {
	x.text = fanout.TakeBuffer()
	switch x.r.Method {
	case http.MethodGet:
		if len(x.r.URL.RawQuery) > engine.MaxRequestSize {
			return engine.Question{}, http.StatusRequestURITooLong, engine.ErrTooLarge
		}
		x.text.Bytes = append(x.text.Bytes, x.r.URL.RawQuery...)
		return engine.Question{Text: x.text.Bytes, IsGet: true}, 0, nil
	case http.MethodPost:
		return x.readBody()
	}
	x.w.Header().Set("Allow", "GET, POST")
	return engine.Question{}, http.StatusMethodNotAllowed, domain.Invalid("method", "must be GET or POST")
}

func (x *exchange) readBody() (_ engine.Question, status int, _ error) {
	if !isJSON(x.r.Header.Get("Content-Type")) {
		return engine.Question{}, http.StatusUnsupportedMediaType, domain.Invalid("Content-Type", "must be %s", mediaJSON)
	}
	body := bytes.NewBuffer(x.text.Bytes)
	_, err := body.ReadFrom(http.MaxBytesReader(x.w, x.r.Body, engine.MaxRequestSize))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return engine.Question{}, http.StatusRequestEntityTooLarge, engine.ErrTooLarge
	}
	if err != nil {
		return engine.Question{}, http.StatusBadRequest, domain.Invalid("request", "was cut short")
	}
	x.text.Bytes = body.Bytes()
	return engine.Question{Text: x.text.Bytes}, 0, nil
}

// releaseText may be called twice.
func (x *exchange) releaseText() {
	if x.text != nil {
		x.text.Release()
		x.text = nil
	}
}

func isJSON(contentType string) bool {
	if contentType == mediaJSON {
		return true
	}
	media, _, _ := mime.ParseMediaType(contentType) // A bad parameter leaves the type readable.
	return media == mediaJSON
}

func (x *exchange) execute(ctx context.Context, q engine.Question) {
	p, err := q.Request()
	if err != nil {
		x.fail(ctx, http.StatusBadRequest, err)
		return
	}
	op, err := x.server.engine.Prepare(p)
	if err != nil {
		x.reply(x.server.engine.Refuse(ctx, err))
		return
	}
	x.kind = op.Kind()
	switch {
	case x.kind == ast.Query:
		x.reply(op.RespondToNew(ctx, x.r.Context(), q, x.viewer, x.arrived))
	case x.kind == ast.Mutation && q.IsGet:
		x.w.Header().Set("Allow", http.MethodPost)
		x.fail(ctx, http.StatusMethodNotAllowed, domain.Invalid("method", "must be POST for a mutation"))
	case x.kind == ast.Mutation:
		ctx = scope.WithPeer(ctx, x.server.config.Proxies.PeerOf(x.r))
		x.reply(op.Respond(ctx, x.r.Context(), x.viewer))
	case strings.Contains(x.r.Header.Get("Accept"), mediaEvents):
		x.releaseText() // The stream may last for hours.
		x.subscribe(ctx, op)
	default:
		x.fail(ctx, http.StatusBadRequest, domain.Invalid("Accept", "must be %s for a subscription, or else use a websocket", mediaEvents))
	}
}

// fail answers a request that did not get as far as GraphQL.
func (x *exchange) fail(ctx context.Context, status int, err error) {
	switch status {
	case http.StatusUnauthorized:
		x.w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
	case http.StatusServiceUnavailable:
		x.w.Header().Set("Retry-After", "1")
	}
	x.write(status, x.server.engine.Refuse(ctx, err))
}

func (x *exchange) reply(a engine.Response) {
	switch {
	case x.media == mediaEvents:
		x.server.engine.Observe(x.kind, a, x.arrived)
		x.openEvents().finish(a)
	// Under application/json, clients take any other status for a failure of the network.
	case a.Refused && x.media == mediaGraphQL && !a.WantsText():
		x.write(http.StatusBadRequest, a)
	default:
		x.write(http.StatusOK, a)
	}
}

// The values of headers that every response has, made once.
var (
	contentJSON    = []string{mediaJSON + "; charset=utf-8"}
	contentGraphQL = []string{mediaGraphQL + "; charset=utf-8"}
)

func (x *exchange) write(status int, a engine.Response) {
	x.server.engine.Observe(x.kind, a, x.arrived)
	header := x.w.Header()
	body := a.Text.Bytes
	isCompressed := len(body) >= minGzipSize && acceptsGzip(x.r.Header.Get("Accept-Encoding"))
	if isCompressed {
		header.Add("Vary", "Accept-Encoding")
	}
	if isUnchanged := x.setCaching(status, a); isUnchanged {
		x.w.WriteHeader(http.StatusNotModified)
		return
	}
	header["Content-Type"] = contentJSON
	if x.media == mediaGraphQL {
		header["Content-Type"] = contentGraphQL
	}
	if isCompressed {
		header.Set("Content-Encoding", "gzip")
		body = a.Text.Gzipped()
	}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	defer x.server.sending.Track(a.Text, x.drop)()
	x.w.WriteHeader(status)
	writeBody(x.w, x.r, body)
}

func acceptsGzip(encodings string) bool {
	for encoding := range strings.SplitSeq(encodings, ",") {
		if name, quality, _ := strings.Cut(encoding, ";"); strings.TrimSpace(name) == "gzip" {
			return quality == "" || strings.Trim(quality, " q=0.") != ""
		}
	}
	return false
}

// drop makes a write that waits for the client fail.
func (x *exchange) drop() { _ = http.NewResponseController(x.w).SetWriteDeadline(time.Now()) }
