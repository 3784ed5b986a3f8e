package transport

import (
	"context"
	"encoding/json"
	"iter"
	"maps"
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

// respond executes a query or a mutation, and reports what its answer depends on. ctx must not end
// when the caller leaves, since others may be waiting for the same answer.
func (o *operation) respond(ctx context.Context, viewer domain.Viewer) (*answer, *share.Scope) {
	ctx, scope := share.Begin(ctx, viewer)
	result, err := within(ctx, func() (*answer, error) {
		if result := o.first(ctx); result != nil {
			return result, nil
		}
		return nil, domain.Unavailable(ctx.Err())
	})
	if err != nil {
		result = newAnswer([]byte("null"), o.engine.present(ctx, err))
	}
	return result, scope
}

// subscribe returns a subscription, or else the answer that refuses it.
func (o *operation) subscribe(ctx context.Context, feeds *feed.Feeds, viewer domain.Viewer, wake func()) (*feed.Subscription, *answer) {
	ctx, opening := feed.Open(ctx, viewer)
	refusal, err := within(ctx, func() (*answer, error) { return o.first(ctx), ctx.Err() })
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
func (o *operation) first(ctx context.Context) (result *answer) {
	if tracer := o.engine.tracer; tracer != nil {
		var span trace.Span
		ctx, span = tracer.Start(ctx, strings.TrimSpace(string(o.kind())+" "+o.context.OperationName), trace.WithSpanKind(trace.SpanKindServer),
			trace.WithAttributes(attribute.String("graphql.operation.type", string(o.kind())), attribute.String("graphql.operation.name", o.context.OperationName)))
		defer func() {
			if result != nil && len(result.errors) > 0 {
				span.SetStatus(codes.Error, result.outcome())
			}
			span.End()
		}()
	}
	for result = range o.answers(ctx) {
		break
	}
	return result
}

func (o *operation) answers(ctx context.Context) iter.Seq[*answer] {
	return func(yield func(*answer) bool) {
		next, ctx := o.engine.executor.DispatchOperation(ctx, o.context)
		for response := next(ctx); response != nil && yield(newAnswer(response.Data, response.Errors)); {
			response = next(ctx)
		}
	}
}

// Results implements feed.Operation.
func (o *operation) Results(ctx context.Context) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for result := range o.answers(ctx) {
			var err error
			if result.has(domain.CodeUnavailable) {
				err = domain.Unavailable(result.errors)
			}
			if !yield(result.body, err) {
				return
			}
		}
	}
}

// Key implements feed.Operation. Where a subscriber starts does not change how an event looks.
func (o *operation) Key() string {
	variables := maps.Clone(o.context.Variables)
	for _, field := range graphql.CollectFields(o.context, o.context.Operation.SelectionSet, []string{"Subscription"}) {
		if after := field.Arguments.ForName("after"); after != nil && after.Value.Kind == ast.Variable {
			delete(variables, after.Value.Raw)
		}
	}
	encoded, _ := json.Marshal(variables) // They came from JSON.
	return o.document.hash + o.context.OperationName + string(encoded)
}
