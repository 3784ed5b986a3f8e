package engine

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/memo"
	"github.com/parley/parley/internal/lib/metrics"
	"github.com/parley/parley/internal/lib/scope"
)

const (
	maxSharedMemory = 64 << 20
	// maxSharedAge only frees memory: an answer is checked whenever it is used.
	maxSharedAge = 5 * time.Minute
	// sharedOverhead is about the memory of a SharedQuery beside its question and its answer.
	sharedOverhead = 1 << 10
)

// sharing keeps the queries that were asked more than once.
type sharing struct {
	// queries are kept under the hashes of their questions.
	queries      memo.Cache[uint64, *SharedQuery]
	asked        *askedBefore
	hits, misses prometheus.Counter
}

func newSharing(m *metrics.Metrics) *sharing {
	weigh := func(_ uint64, q *SharedQuery) int {
		return sharedOverhead + q.question.size() + int(q.answerSize.Load())
	}
	return &sharing{
		queries: memo.NewWeighed(memo.Limits{Size: maxSharedMemory, Age: maxSharedAge}, weigh),
		asked:   new(askedBefore),
		hits:    m.SharedResponses.WithLabelValues("hit"),
		misses:  m.SharedResponses.WithLabelValues("miss"),
	}
}

// SharedQuery lets the callers of one query share an execution. A caller takes the result of one that
// began after they arrived, or of one that the database shows, after they arrived, to be still true.
type SharedQuery struct {
	engine   *Engine
	question keptQuestion
	hash     uint64
	// personal is set once an execution has asked who the viewer is. From then on each caller runs alone.
	personal   atomic.Bool
	answerSize atomic.Int64

	mu     sync.Mutex
	latest *execution
	// operation is weak so that it does not keep its document alive, which is far larger than most answers.
	operation weak.Pointer[Operation]
}

// execution is one run of a SharedQuery.
type execution struct {
	began time.Time
	// joined is set once a second caller waits for it.
	joined atomic.Bool
	done   chan struct{}
	// answer is set before done is closed, unless the result is for its own caller alone.
	answer *keptAnswer
}

// Known returns nil unless the question is a query that was asked lately, and more than once.
func (e *Engine) Known(question Question) *SharedQuery {
	known, found := e.sharing.queries.Get(question.hash())
	if !found || !known.question.is(question) {
		return nil
	}
	return known
}

// RespondToNew is SharedQuery.Respond for a question that is not Known, and has turned out to be a query.
func (o *Operation) RespondToNew(ctx, wanted context.Context, question Question, viewer domain.Viewer, arrived time.Time) Response {
	e := o.engine
	hash := question.hash()
	if !e.sharing.asked.note(hash) {
		return o.respondOnce(ctx, wanted, viewer)
	}
	defer runtime.KeepAlive(o)
	shared := e.sharing.queries.SetIfAbsent(hash, &SharedQuery{engine: e, question: question.keep(), hash: hash, operation: weak.Make(o)})
	if !shared.question.is(question) {
		return o.respondOnce(ctx, wanted, viewer)
	}
	return shared.Respond(ctx, wanted, viewer, arrived)
}

// respondOnce executes a query for one viewer, but as if for a crowd: what
// that leaves blank is read together with what other requests need.
func (o *Operation) respondOnce(ctx, wanted context.Context, viewer domain.Viewer) Response {
	o.engine.sharing.misses.Inc()
	scoped, in := scope.BeginForCrowd(ctx, viewer)
	r, err := o.run(scoped, wanted, in)
	if err != nil {
		return o.engine.fail(ctx, err)
	}
	return o.respondWith(ctx, wanted, r, viewer)
}

// respondWith fills in a result that was just made for a crowd. A viewer whom it does not fit gets an execution of their own.
func (o *Operation) respondWith(ctx, wanted context.Context, r result, viewer domain.Viewer) Response {
	text, err := o.engine.config.Filler.Fill(ctx, r.template, viewer, versionsOf(r.scope))
	if err != nil {
		return o.engine.fail(ctx, err)
	}
	if text == nil {
		return o.Respond(ctx, wanted, viewer)
	}
	return Response{Text: text, Errors: r.errors}
}

// Respond is like Operation.Respond.
func (q *SharedQuery) Respond(ctx, wanted context.Context, viewer domain.Viewer, arrived time.Time) Response {
	var stale *execution
	for !q.personal.Load() {
		x, isOwn := q.join(stale)
		if isOwn {
			return q.execute(ctx, wanted, x, viewer)
		}
		if err := x.wait(ctx); err != nil {
			return q.engine.fail(ctx, err)
		}
		if x.answer == nil && x.began.After(arrived) {
			break
		}
		if x.answer != nil {
			if response, isTrue := q.reuse(ctx, wanted, x.answer, viewer, arrived); isTrue {
				return response
			}
		}
		stale = x
	}
	op, err := q.prepare()
	if err != nil {
		return q.engine.Refuse(ctx, err)
	}
	return op.respondOnce(ctx, wanted, viewer)
}

// join returns the latest execution, or starts one if the caller found that one stale.
func (q *SharedQuery) join(stale *execution) (_ *execution, isOwn bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	isOwn = q.latest == stale
	if isOwn {
		q.latest = &execution{began: time.Now(), done: make(chan struct{})}
	}
	return q.latest, isOwn
}

func (x *execution) wait(ctx context.Context) error {
	select {
	case <-x.done:
		return nil
	default:
		x.joined.Store(true)
	}
	select {
	case <-x.done:
		return nil
	case <-ctx.Done():
		return domain.Unavailable(ctx.Err())
	}
}

// prepare fails if the question names its document by a hash that the node has forgotten.
func (q *SharedQuery) prepare() (*Operation, error) {
	q.mu.Lock()
	op := q.operation.Value()
	q.mu.Unlock()
	if op != nil {
		return op, nil
	}
	request, err := q.question.request()
	if err != nil {
		return nil, err
	}
	op, err = q.engine.Prepare(request)
	if err != nil {
		return nil, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.operation = weak.Make(op)
	return op, nil
}

func (q *SharedQuery) execute(ctx, wanted context.Context, x *execution, viewer domain.Viewer) Response {
	finish := sync.OnceFunc(func() { close(x.done) })
	defer finish()
	op, err := q.prepare()
	if err != nil {
		return q.engine.Refuse(ctx, err)
	}
	q.engine.sharing.misses.Inc()
	wantedByAny, abandon := context.WithCancel(context.Background())
	defer abandon()
	stopWatching := context.AfterFunc(wanted, func() {
		if !x.joined.Load() {
			abandon()
		}
	})
	defer stopWatching()

	dataVersion := q.engine.config.Heads.DataVersion(x.began)
	scoped, in := scope.BeginForCrowd(ctx, viewer)
	in.IsKept = true
	r, err := op.run(scoped, wantedByAny, in)
	if err != nil {
		return q.engine.fail(ctx, err)
	}
	switch audienceOf(r, q.question.byGuest) {
	case everyone:
		x.answer = keep(r, x.began, dataVersion)
		q.weigh(x.answer)
	case alwaysOneCaller:
		q.personal.Store(true)
	case thisCaller:
	}
	finish()
	return op.respondWith(ctx, wanted, r, viewer)
}

// audience says whom a result can serve.
type audience int

const (
	everyone audience = iota
	// thisCaller is for a result that is its own caller's, although the next one may serve everyone.
	thisCaller
	alwaysOneCaller
)

func audienceOf(r result, isForGuests bool) audience {
	switch {
	case r.scope.Unique, r.scope.Personal && !isForGuests:
		return alwaysOneCaller
	case len(r.errors) > 0, r.scope.Excluded && !isForGuests:
		return thisCaller
	default:
		return everyone
	}
}

// weigh tells the cache of the answer's size, which grows when reactions are filled in.
func (q *SharedQuery) weigh(a *keptAnswer) {
	q.answerSize.Store(int64(a.size()))
	q.engine.sharing.queries.Set(q.hash, q)
}

// reuse responds with a kept answer, unless that is no longer true.
func (q *SharedQuery) reuse(ctx, wanted context.Context, a *keptAnswer, viewer domain.Viewer, arrived time.Time) (_ Response, isTrue bool) {
	e := q.engine
	versions, isTrue, err := a.check(ctx, e.config.Heads, arrived)
	if err != nil {
		return e.fail(ctx, err), true
	}
	if !isTrue {
		return Response{}, false
	}
	text, err := e.config.Filler.Fill(ctx, a.template, viewer, versions)
	if err != nil {
		return e.fail(ctx, err), true
	}
	if text == nil {
		e.sharing.misses.Inc()
		op, err := q.prepare()
		if err != nil {
			return e.Refuse(ctx, err), true
		}
		return op.Respond(ctx, wanted, viewer), true
	}
	if int64(a.size()) > q.answerSize.Load()+sharedOverhead {
		q.weigh(a)
	}
	e.sharing.hits.Inc()
	return Response{Text: text}, true
}
