// Package graph is the executor that gqlgen generates from schema.graphqls.
package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
)

// `make generate` puts these in the place of two of gqlgen's calls.

// marshalInOrder replaces a goroutine for each item of a list. The first item loads for all its
// siblings, so the other goroutines would only wait and grow their stacks.
func marshalInOrder(ctx context.Context, length int, marshal func(ctx context.Context, i int) graphql.Marshaler) graphql.Array {
	items := make(graphql.Array, length)
	for i := range items {
		items[i] = marshal(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i}), i)
	}
	return items
}

// nothingDeferred replaces a path, a map and a field set for each object. The transport takes @defer
// out of every document, so they would stay empty.
func nothingDeferred() graphql.DeferredGroup { return graphql.DeferredGroup{} }
