// Package feed does a subscription's work once per crowd. Subscribers with the same stream, document
// and variables read one log of encoded results, each at their own position in it.
package feed

import (
	"context"
	"iter"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
)

// Source is what a subscription's resolver offers: a Log or a Gauge.
type Source interface {
	produce(ctx context.Context, f *feed) error
}

// Log is a stream of events, every one of which must arrive.
type Log struct {
	// Head is where the stream stood when the subscriber came, and After is where they start.
	Head  domain.EventCursor
	After int64
	// Room is set if subscribers count as its viewers.
	Room   domain.PlaceID
	Follow func(ctx context.Context, after domain.EventCursor) iter.Seq2[domain.Span, error]
	Replay func(ctx context.Context, stream domain.Stream, after, through int64) (domain.Span, error)
	// Show returns the field's value for each event, or nil for one that the subscription leaves out.
	Show func(ctx context.Context, events []domain.Event) ([]any, error)
}

// Gauge is a value that changes. A subscriber gets the latest, and then each that differs.
type Gauge[T any] func(ctx context.Context) iter.Seq2[T, error]

// Operation is a subscription that can be executed any number of times, concurrently.
type Operation interface {
	// Key is equal for operations that show an event alike.
	Key() OperationKey
	// Results runs the root resolver, and yields the encoded result for each value that it sends.
	// An error is UNAVAILABLE, in place of a result that a retry may mend.
	Results(ctx context.Context) iter.Seq2[[]byte, error]
}

// OperationKey tells apart subscriptions that need executions of their own.
type OperationKey struct {
	// Selection is a digest of what is asked of each event, and Arguments are those of the root field.
	Selection [32]byte
	Arguments string
}

// Opening is a subscriber's first run of the root resolver, which checks permission and offers a Source.
type Opening struct {
	viewer domain.Viewer
	scope  *share.Scope
	source Source
}

type (
	openingKey struct{}
	valuesKey  struct{}
)

// Open returns the context in which to run the root resolver for a new subscriber.
func Open(ctx context.Context, viewer domain.Viewer) (context.Context, *Opening) {
	ctx, scope := share.Begin(ctx, viewer)
	opening := &Opening{viewer: viewer, scope: scope}
	return context.WithValue(ctx, openingKey{}, opening), opening
}

// Offer is the whole body of a subscription's resolver. For a new subscriber it calls open, and sends
// nothing. When the feed runs the resolver again to execute some values, it sends those.
func Offer[T any](ctx context.Context, open func() (Source, error)) (<-chan T, error) {
	values, _ := ctx.Value(valuesKey{}).([]any)
	sent := make(chan T, len(values))
	defer close(sent)
	for _, value := range values {
		sent <- value.(T)
	}
	var err error
	if opening, isNew := ctx.Value(openingKey{}).(*Opening); isNew {
		opening.source, err = open()
	}
	return sent, err
}
