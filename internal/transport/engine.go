package transport

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"

	"github.com/parley/parley/internal/budget"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/metrics"
)

// engine turns requests into operations that are valid and within the limits.
type engine struct {
	executor  *executor.Executor
	documents *documents
	metrics   *metrics.Metrics
	tracer    trace.Tracer
	log       *slog.Logger
	budgets   *budget.Pool
	// running has a slot for each query, and separately for each mutation, that may be executed at once.
	running map[ast.Operation]chan struct{}
	// outages keeps a database's outage from writing a line for every request.
	outages rate.Sometimes
}

func newEngine(config Config) *engine {
	e := &engine{
		executor: executor.New(config.Schema), documents: newDocuments(config.Schema.Schema()),
		budgets: budget.NewPool(), running: map[ast.Operation]chan struct{}{
			ast.Query: make(chan struct{}, maxRunningQueries), ast.Mutation: make(chan struct{}, maxRunningMutations),
		},
		metrics: config.Metrics, tracer: config.Tracer, log: config.Log, outages: rate.Sometimes{Interval: time.Second},
	}
	e.executor.SetErrorPresenter(e.presentFieldError)
	return e
}

func (e *engine) prepare(p params) (*operation, error) {
	doc, err := e.documents.get(p)
	if err != nil {
		return nil, err
	}
	definition := doc.Operations.ForName(p.OperationName)
	if definition == nil {
		return nil, coded(errcode.ValidationFailed, gqlerror.Errorf("operationName must name one of the document's operations"))
	}
	variables, err := validator.VariableValues(e.documents.schema, definition, p.Variables)
	if invalid, ok := errors.AsType[*gqlerror.Error](err); ok {
		return nil, domain.Invalid(lastName(invalid.Path), "is not valid: %s", invalid.Message)
	}
	if err != nil {
		return nil, err
	}
	if err := checkCost(definition, variables); err != nil {
		return nil, err
	}
	return &operation{engine: e, document: doc, context: &graphql.OperationContext{
		RawQuery: doc.text, Doc: doc.QueryDocument, OperationName: definition.Name, Operation: definition, Variables: variables,
		ResolverMiddleware:     chargeField,
		RootResolverMiddleware: func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler { return next(ctx) },
	}}, nil
}

// observe counts an operation. Its kind is empty if the request was refused before it had one.
func (e *engine) observe(kind ast.Operation, a *answer, began time.Time) {
	if kind == "" {
		kind = "invalid"
	}
	e.metrics.Operations.WithLabelValues(string(kind), a.outcome()).Inc()
	e.metrics.OperationSeconds.WithLabelValues(string(kind)).Observe(time.Since(began).Seconds())
}
