// Package share finds out, while an operation runs, whether its result can serve other callers too.
//
// Sharing is safe by default. The only way to learn who the viewer is marks the result personal, and
// any SQL statement marks it volatile unless its caller vouches that a stream announces its changes.
package share

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/parley/parley/internal/domain"
)

// Scope records what one execution depended on.
type Scope struct {
	viewer   domain.Viewer
	personal atomic.Bool
	volatile atomic.Bool

	mu       sync.Mutex
	versions map[domain.Stream]domain.Version
}

type (
	scopeKey   struct{}
	coveredKey struct{}
)

// Begin starts an execution on behalf of viewer.
func Begin(ctx context.Context, viewer domain.Viewer) (context.Context, *Scope) {
	scope := &Scope{viewer: viewer}
	return context.WithValue(ctx, scopeKey{}, scope), scope
}

// Viewer returns whom the execution is for, and so keeps its result from anyone else.
func Viewer(ctx context.Context) domain.Viewer {
	scope, ok := ctx.Value(scopeKey{}).(*Scope)
	if !ok {
		return domain.Viewer{}
	}
	scope.personal.Store(true)
	return scope.viewer
}

// DependsOn notes a stream's version. Call it before reading what the stream covers.
func DependsOn(ctx context.Context, stream domain.Stream, version domain.Version) {
	scope, ok := ctx.Value(scopeKey{}).(*Scope)
	if !ok {
		return
	}
	scope.mu.Lock()
	defer scope.mu.Unlock()
	if scope.versions == nil {
		scope.versions = make(map[domain.Stream]domain.Version, 1)
	}
	if earlier, seen := scope.versions[stream]; !seen || earlier.Covers(version) {
		scope.versions[stream] = version
	}
}

// Covered marks reads that change only with a stream already noted by DependsOn, or that may lag.
func Covered(ctx context.Context) context.Context {
	return context.WithValue(ctx, coveredKey{}, true)
}

// Volatile notes a read whose changes no stream announces, unless ctx is Covered.
func Volatile(ctx context.Context) {
	if scope, ok := ctx.Value(scopeKey{}).(*Scope); ok && ctx.Value(coveredKey{}) == nil {
		scope.volatile.Store(true)
	}
}

// Personal reports whether the result may depend on the viewer.
func (s *Scope) Personal() bool { return s.personal.Load() }

// Volatile reports whether the result can change while its streams stand still.
func (s *Scope) Volatile() bool { return s.volatile.Load() }

// Versions returns the oldest version at which each stream was read.
func (s *Scope) Versions() map[domain.Stream]domain.Version {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.versions)
}
