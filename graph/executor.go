// Package graph is the executor that gqlgen generates from schema.graphqls, and the ways into it.
package graph

import (
	"context"
	"fmt"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
)

// Executor resolves operations and leaves their encoding to the caller. Its methods need a context with
// gqlgen's operation and response contexts, and run on the caller's goroutine.
type Executor struct{ schema *executableSchema }

// NewExecutor returns an Executor that is safe for concurrent use.
func NewExecutor(resolvers ResolverRoot) Executor {
	return Executor{NewExecutableSchema(Config{Resolvers: resolvers}).(*executableSchema)}
}

// Schema returns the parsed schema.
func (e Executor) Schema() *ast.Schema { return e.schema.Schema() }

// Execute returns the data of a query or a mutation. Of a subscription it runs only the root resolver, and returns nil.
func (e Executor) Execute(ctx context.Context, op *graphql.OperationContext) graphql.Marshaler {
	ec := newExecutionContext(op, e.schema, nil)
	switch op.Operation.Operation {
	case ast.Query:
		return ec._Query(ctx, op.Operation.SelectionSet)
	case ast.Mutation:
		return ec._Mutation(ctx, op.Operation.SelectionSet)
	default:
		ec._Subscription(ctx, op.Operation.SelectionSet)
		return nil
	}
}

// Show returns the data of a subscription for one value of its root field.
func (e Executor) Show(ctx context.Context, op *graphql.OperationContext, value any) graphql.Marshaler {
	ec, root := newExecutionContext(op, e.schema, nil), graphql.CollectFields(op, op.Operation.SelectionSet, subscriptionImplementors)
	ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Object: "Subscription", Field: root[0]})
	data, selections := graphql.NewFieldSet(root), root[0].Selections
	switch value := value.(type) {
	case model.Event:
		data.Values[0] = ec._Event(ctx, selections, value)
	case []*domain.Reminder:
		data.Values[0] = marshalInOrder(ctx, len(value), func(ctx context.Context, i int) graphql.Marshaler { return ec._Reminder(ctx, selections, value[i]) })
	case []*domain.NoticeCount:
		data.Values[0] = marshalInOrder(ctx, len(value), func(ctx context.Context, i int) graphql.Marshaler { return ec._NoticeCount(ctx, selections, value[i]) })
	case *model.Change:
		data.Values[0] = ec._Change(ctx, selections, value)
	case *model.Post:
		data.Values[0] = ec._Post(ctx, selections, value)
	case *model.Activity:
		data.Values[0] = ec._Activity(ctx, selections, value)
	case *model.RoomSample:
		data.Values[0] = ec._RoomSample(ctx, selections, value)
	case int:
		data.Values[0] = graphql.MarshalInt(value)
	default:
		panic(fmt.Sprintf("no subscription sends a %T", value))
	}
	return data
}
