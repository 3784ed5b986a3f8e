package feed

import "context"

type resumeKey struct{}

// Resume returns a context in which a new subscriber starts after cursor, whatever their document says.
func Resume(ctx context.Context, cursor string) context.Context {
	return context.WithValue(ctx, resumeKey{}, cursor)
}

// After returns the cursor given to Resume, or else the subscription's own argument.
func After(ctx context.Context, argument *string) *string {
	if cursor, _ := ctx.Value(resumeKey{}).(string); cursor != "" {
		return &cursor
	}
	return argument
}
