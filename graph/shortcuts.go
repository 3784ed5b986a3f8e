// Package graph is the executor that gqlgen generates from schema.graphqls.
package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
)

// marshalInOrder replaces gqlgen's goroutine for each item of a list; `make generate` swaps the calls.
// The first item loads for all its siblings, so the other goroutines would only wait and grow their stacks.
func marshalInOrder(ctx context.Context, length int, marshal func(ctx context.Context, i int) graphql.Marshaler) graphql.Array {
	items := make(graphql.Array, length)
	for i := range items {
		items[i] = marshal(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i}), i)
	}
	return items
}
