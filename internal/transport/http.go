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

	"github.com/parley/parley/internal/domain"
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
}

func (s *Server) serveRequest(w http.ResponseWriter, r *http.Request) {
	x := &exchange{server: s, w: w, r: r, arrived: time.Now(), media: negotiate(r.Header.Get("Accept"))}
	ctx := s.deadlines.from(x.arrived)
	if s.config.Tracer != nil {
		ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(r.Header))
	}
	q, status, err := x.read()
	if err != nil {
		x.fail(ctx, status, err)
		return
	}
	if x.viewer, err = s.sessions.viewer(ctx, r.Header.Get("Authorization"), x.arrived); err != nil {
		x.fail(ctx, statusOf(err), err)
		return
	}
	q.byGuest = !x.viewer.SignedIn()
	if known := s.sharing.known(q); known != nil {
		x.query(ctx, q, known)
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

func (x *exchange) read() (_ question, status int, _ error) {
	switch x.r.Method {
	case http.MethodGet:
		if len(x.r.URL.RawQuery) > maxRequestSize {
			return question{}, http.StatusRequestURITooLong, errTooLarge
		}
		return question{text: x.r.URL.RawQuery, isGet: true}, 0, nil
	case http.MethodPost:
		return x.readBody()
	}
	x.w.Header().Set("Allow", "GET, POST")
	return question{}, http.StatusMethodNotAllowed, domain.Invalid("method", "must be GET or POST")
}

func (x *exchange) readBody() (_ question, status int, _ error) {
	if media := x.r.Header.Get("Content-Type"); media != mediaJSON {
		if media, _, _ = mime.ParseMediaType(media); media != mediaJSON {
			return question{}, http.StatusUnsupportedMediaType, domain.Invalid("Content-Type", "must be %s", mediaJSON)
		}
	}
	buffer := takeBuffer()
	defer buffer.release()
	body := bytes.NewBuffer(buffer.bytes)
	_, err := body.ReadFrom(http.MaxBytesReader(x.w, x.r.Body, maxRequestSize))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return question{}, http.StatusRequestEntityTooLarge, errTooLarge
	}
	if err != nil {
		return question{}, http.StatusBadRequest, domain.Invalid("request", "was cut short")
	}
	return question{text: body.String()}, 0, nil
}

func (q question) params() (params, error) {
	if q.isGet {
		return paramsFromQueryString(q.text)
	}
	return paramsFromJSON("request", []byte(q.text))
}

func (x *exchange) execute(ctx context.Context, q question) {
	p, err := q.params()
	if err != nil {
		x.fail(ctx, http.StatusBadRequest, err)
		return
	}
	op, err := x.server.engine.prepare(p)
	if err != nil {
		x.reply(x.server.engine.refuse(ctx, err))
		return
	}
	switch x.kind = op.kind(); {
	case x.kind == ast.Query:
		x.query(ctx, q, x.server.sharing.open(q, op))
	case x.kind == ast.Mutation && q.isGet:
		x.w.Header().Set("Allow", http.MethodPost)
		x.fail(ctx, http.StatusMethodNotAllowed, domain.Invalid("method", "must be POST for a mutation"))
	case x.kind == ast.Mutation:
		result, _ := op.respond(ctx, context.WithoutCancel(ctx), x.viewer)
		x.reply(result)
	case strings.Contains(x.r.Header.Get("Accept"), mediaEvents):
		x.subscribe(ctx, op)
	default:
		x.fail(ctx, http.StatusBadRequest, domain.Invalid("Accept", "must be %s for a subscription, or else use a websocket", mediaEvents))
	}
}

func (x *exchange) query(ctx context.Context, q question, in *slot) {
	x.kind = ast.Query
	result, err := x.server.sharing.answer(ctx, x.r.Context(), q, in, x.viewer, x.arrived)
	if err != nil {
		result = newAnswer([]byte("null"), x.server.engine.present(ctx, err))
	}
	x.reply(result)
}

func statusOf(err error) int {
	switch domain.CodeOf(err) {
	case domain.CodeUnauthenticated:
		return http.StatusUnauthorized
	case domain.CodeUnavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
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
	x.write(status, x.server.engine.refuse(ctx, err))
}

func (x *exchange) reply(a *answer) {
	switch {
	case x.media == mediaEvents:
		x.server.engine.observe(x.kind, a, x.arrived)
		x.openEvents().finish(a)
	// Under application/json, clients take any other status for a failure of the network.
	case a.refused && x.media == mediaGraphQL && a.errors[0].Message != errUnknownHash.Error():
		x.write(http.StatusBadRequest, a)
	default:
		x.write(http.StatusOK, a)
	}
}

// The values of headers that every response has, made once.
var (
	contentJSON    = []string{mediaJSON + "; charset=utf-8"}
	contentGraphQL = []string{mediaGraphQL + "; charset=utf-8"}
	noStore        = []string{"no-store"}
)

func (x *exchange) write(status int, a *answer) {
	header, body := x.w.Header(), a.body
	header["Content-Type"], header["Cache-Control"] = contentJSON, noStore
	if x.media == mediaGraphQL {
		header["Content-Type"] = contentGraphQL
	}
	if len(body) >= minGzipSize && acceptsGzip(x.r.Header.Get("Accept-Encoding")) {
		header.Set("Content-Encoding", "gzip")
		header.Add("Vary", "Accept-Encoding")
		body = a.gzipped()
	}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	x.server.engine.observe(x.kind, a, x.arrived)
	if len(body) >= minTrackedSize {
		defer x.server.sending.track(a, func() { _ = http.NewResponseController(x.w).SetWriteDeadline(time.Now()) })()
	}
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
