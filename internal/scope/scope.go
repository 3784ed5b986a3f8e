// Package scope records what an execution depended on, which decides whether its result can serve other callers.
//
// Sharing is safe by default. The only way to learn who the viewer is marks the result personal, and
// any SQL statement marks it volatile unless its caller states that a stream announces its changes.
package scope

import (
	"context"
	"slices"

	"github.com/parley/parley/internal/domain"
)

// Scope belongs to the goroutine of one execution, until that ends.
type Scope struct {
	viewer   domain.Viewer
	forCrowd bool

	// Personal says that the result may depend on the viewer.
	Personal bool
	// Unique says that no two callers may get the same result, not even two guests.
	Unique bool
	// Volatile says that the result can change while its streams stand still.
	Volatile bool
	// Versions has the oldest version at which each stream was read.
	Versions map[domain.Stream]domain.Version
	// Unbanned are the places in which the result is right only for a viewer who is not banned.
	Unbanned []domain.PlaceID
}

type (
	scopeKey     struct{}
	announcedKey struct{}
)

// Begin starts an execution for one viewer.
func Begin(ctx context.Context, viewer domain.Viewer) (context.Context, *Scope) {
	s := &Scope{viewer: viewer}
	return context.WithValue(ctx, scopeKey{}, s), s
}

// BeginForCrowd starts an execution whose result is meant for others too, unless it turns out personal.
func BeginForCrowd(ctx context.Context, viewer domain.Viewer) (context.Context, *Scope) {
	ctx, s := Begin(ctx, viewer)
	s.forCrowd = true
	return ctx, s
}

// of returns a Scope that nobody reads outside an execution.
func of(ctx context.Context) *Scope {
	if s, ok := ctx.Value(scopeKey{}).(*Scope); ok {
		return s
	}
	return new(Scope)
}

// Viewer returns whom the execution is for, and so keeps its result from anyone else.
func Viewer(ctx context.Context) domain.Viewer {
	s := of(ctx)
	s.Personal = true
	return s.viewer
}

// Unique notes a result that is made anew for each caller.
func Unique(ctx context.Context) { of(ctx).Unique = true }

// AssumeUnbanned reports whether the execution may take it that no ban stops the viewer in a place.
// It may if it is for a crowd: a viewer who is banned there then gets an execution of their own.
func AssumeUnbanned(ctx context.Context, place domain.PlaceID) bool {
	s := of(ctx)
	if s.forCrowd && !slices.Contains(s.Unbanned, place) {
		s.Unbanned = append(s.Unbanned, place)
	}
	return s.forCrowd
}

// DependsOn notes a stream's version. Call it before reading what the stream announces.
func DependsOn(ctx context.Context, stream domain.Stream, version domain.Version) {
	s := of(ctx)
	if s.Versions == nil {
		s.Versions = make(map[domain.Stream]domain.Version, 1)
	}
	if earlier, seen := s.Versions[stream]; !seen || earlier.Covers(version) {
		s.Versions[stream] = version
	}
}

// Announced marks reads that change only with a stream already noted by DependsOn, or that may lag.
func Announced(ctx context.Context) context.Context {
	return context.WithValue(ctx, announcedKey{}, true)
}

// Volatile notes a read whose changes no stream announces, unless ctx is Announced.
func Volatile(ctx context.Context) {
	if ctx.Value(announcedKey{}) == nil {
		of(ctx).Volatile = true
	}
}
