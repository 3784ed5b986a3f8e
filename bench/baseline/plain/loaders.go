package plain

import (
	"context"
	"sync"
	"time"

	"github.com/vikstrous/dataloadgen"

	"github.com/parley/parley/bench/baseline/plain/graph"
)

// loaderWait replaces dataloadgen's default of 16 ms, which would make this baseline too easy to beat.
const loaderWait = 250 * time.Microsecond

type loadersKey struct{}

// loaders last for one response. Each is made when it is first needed.
type loaders struct {
	users   func() *dataloadgen.Loader[string, *graph.User]
	liked   func() *dataloadgen.Loader[string, bool]
	threads func() *dataloadgen.Loader[threadPage, *graph.ReplyConnection]
}

func (r *resolver) withLoaders(ctx context.Context) context.Context {
	return context.WithValue(ctx, loadersKey{}, &loaders{
		users: lazily(r.cache.users), liked: lazily(r.store.liked), threads: lazily(r.store.threads),
	})
}

func loadersOf(ctx context.Context) *loaders { return ctx.Value(loadersKey{}).(*loaders) }

func lazily[K comparable, V any](fetch func(context.Context, []K) ([]V, []error)) func() *dataloadgen.Loader[K, V] {
	return sync.OnceValue(func() *dataloadgen.Loader[K, V] {
		return dataloadgen.NewLoader(fetch, dataloadgen.WithWait(loaderWait))
	})
}
