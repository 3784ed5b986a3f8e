package service

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"

	"github.com/parley/parley/internal/cache"
	"github.com/parley/parley/internal/domain"
)

const maxLocalLimiters = 100_000

// allowance limits each user's writes: on all nodes together, or on this one while there is no Redis.
type allowance struct {
	cache     *cache.Cache
	epoch     func() int64
	perMinute int
	local     *otter.Cache[domain.UserID, *rate.Limiter]
}

func newAllowance(redis *cache.Cache, epoch func() int64, perMinute int) *allowance {
	return &allowance{cache: redis, epoch: epoch, perMinute: perMinute, local: otter.Must(&otter.Options[domain.UserID, *rate.Limiter]{
		MaximumSize:      maxLocalLimiters,
		ExpiryCalculator: otter.ExpiryAccessing[domain.UserID, *rate.Limiter](time.Minute),
	})}
}

func (a *allowance) isLimited() bool { return a.perMinute > 0 }

func (a *allowance) spend(ctx context.Context, user domain.UserID) error {
	if !a.isLimited() {
		return nil
	}
	wait, err := a.cache.SpendWrite(ctx, a.epoch(), user, a.perMinute)
	if err != nil {
		wait = a.spendLocally(user)
	}
	if wait > 0 {
		return domain.RateLimited("you are writing too fast", wait)
	}
	return nil
}

func (a *allowance) spendLocally(user domain.UserID) time.Duration {
	interval := time.Minute / time.Duration(a.perMinute)
	limiter, _ := a.local.SetIfAbsent(user, rate.NewLimiter(rate.Every(interval), a.perMinute))
	if limiter.Allow() {
		return 0
	}
	return max(time.Duration((1-limiter.Tokens())*float64(interval)), time.Millisecond)
}
