package transport

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/panjf2000/ants/v2"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/panics"
)

// deadlines gives requests that arrive together one context: a timer each would be a twentieth of a
// shared answer's cost. A request may so get up to 1% less time than its due.
type deadlines struct {
	timeout time.Duration
	latest  atomic.Pointer[deadline]
}

type deadline struct {
	began time.Time
	ctx   context.Context
}

func (d *deadlines) from(arrived time.Time) context.Context {
	shared := d.latest.Load()
	if shared == nil || arrived.Sub(shared.began) > d.timeout/100 {
		ctx, cancel := context.WithDeadline(context.Background(), arrived.Add(d.timeout))
		context.AfterFunc(ctx, cancel)
		shared = &deadline{began: arrived, ctx: ctx}
		d.latest.Store(shared)
	}
	return shared.ctx
}

// within returns when ctx ends even if work does not, as a statement on a stalled link ignores its context.
// The goroutine comes from a pool, since a new one would grow its stack four times on the way through gqlgen.
func within[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	_ = ants.Submit(func() { // The default pool is never closed, and never full.
		done <- panics.Catch(func() (err error) {
			result, err = work()
			return err
		})
	})
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, domain.Unavailable(ctx.Err())
	}
}
