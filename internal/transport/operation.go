package transport

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/feed"
	"github.com/parley/parley/internal/share"
)

// operation is ready to be executed, any number of times.
type operation struct {
	engine   *engine
	document *document
	context  *graphql.OperationContext
}

func (o *operation) kind() ast.Operation { return o.context.Operation.Operation }

// respond executes a query or a mutation, and reports what its answer depends on. It stops early once wanted
// ends. ctx is only its deadline: to cancel a statement would cost the connection to the database.
func (o *operation) respond(ctx, wanted context.Context, viewer domain.Viewer) (*answer, *share.Scope) {
	ctx, scope := share.Begin(ctx, viewer)
	result, err := within(ctx, func() (*answer, error) {
		slots := o.engine.running[o.kind()]
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-wanted.Done():
			return nil, domain.Unavailable(wanted.Err())
		case <-ctx.Done():
			return nil, domain.Unavailable(ctx.Err())
		}
		ctx, spending := o.engine.budgets.Open(ctx, wanted)
		defer spending.Close()
		result, err := o.first(ctx)
		if result == nil && err == nil {
			err = domain.Unavailable(ctx.Err())
		}
		return result, err
	})
	if err != nil {
		result = newAnswer([]byte("null"), o.engine.present(ctx, err))
	}
	return result, scope
}

// subscribe returns a subscription, or else the answer that refuses it.
func (o *operation) subscribe(ctx context.Context, feeds *feed.Feeds, viewer domain.Viewer, wake func()) (*feed.Subscription, *answer) {
	ctx, opening := feed.Open(ctx, viewer)
	refusal, err := within(ctx, func() (*answer, error) {
		refusal, err := o.first(ctx)
		return refusal, cmp.Or(err, ctx.Err())
	})
	if refusal != nil {
		return nil, newAnswer(nil, refusal.errors)
	}
	var subscription *feed.Subscription
	if err == nil {
		subscription, err = feeds.Join(ctx, opening, o, wake)
	}
	if err != nil {
		return nil, o.engine.refuse(ctx, err)
	}
	return subscription, nil
}

// first returns nil if the operation has no result.
func (o *operation) first(ctx context.Context) (result *answer, err error) {
	if tracer := o.engine.tracer; tracer != nil {
		var span trace.Span
		ctx, span = tracer.Start(ctx, strings.TrimSpace(string(o.kind())+" "+o.context.OperationName), trace.WithSpanKind(trace.SpanKindServer),
			trace.WithAttributes(attribute.String("graphql.operation.type", string(o.kind())), attribute.String("graphql.operation.name", o.context.OperationName)))
		defer func() {
			if err != nil {
				span.SetStatus(codes.Error, string(domain.CodeOf(err)))
			} else if result != nil && len(result.errors) > 0 {
				span.SetStatus(codes.Error, result.outcome())
			}
			span.End()
		}()
	}
	for result, err = range o.answers(ctx) {
		break
	}
	return result, err
}

func (o *operation) answers(ctx context.Context) iter.Seq2[*answer, error] {
	return func(yield func(*answer, error) bool) {
		var next graphql.ResponseHandler
		err := unlessAborted(func() { next, ctx = o.engine.executor.DispatchOperation(ctx, o.context) })
		for err == nil {
			var response *graphql.Response
			if err = unlessAborted(func() { response = next(ctx) }); err != nil {
				break
			}
			if response == nil || !yield(newAnswer(response.Data, response.Errors), nil) {
				return
			}
		}
		yield(nil, err)
	}
}

// Results implements feed.Operation.
func (o *operation) Results(ctx context.Context) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for result, err := range o.answers(ctx) {
			if err != nil {
				yield(nil, err)
				return
			}
			if result.has(domain.CodeUnavailable) {
				err = domain.Unavailable(result.errors)
			}
			if !yield(result.body, err) {
				return
			}
		}
	}
}
