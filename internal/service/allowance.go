package service

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"

	"github.com/parley/parley/internal/cache"
	"github.com/parley/parley/internal/domain"
)

const (
	maxLocalLimiters = 100_000
	// moderationFactor is how many times more a host may moderate than write.
	moderationFactor = 3
)

// allowance limits what each user does: on all nodes together, or on this one while there is no Redis.
type allowance struct {
	cache *cache.Cache
	epoch func() int64
	// name is in Redis's keys.
	name      string
	perMinute int
	exempts   func(domain.Viewer) bool
	local     *otter.Cache[domain.UserID, *rate.Limiter]
}

func newAllowance(redis *cache.Cache, epoch func() int64, name string, perMinute int, exempts func(domain.Viewer) bool) *allowance {
	return &allowance{cache: redis, epoch: epoch, name: name, perMinute: perMinute, exempts: exempts, local: otter.Must(&otter.Options[domain.UserID, *rate.Limiter]{
		MaximumSize:      maxLocalLimiters,
		ExpiryCalculator: otter.ExpiryAccessing[domain.UserID, *rate.Limiter](time.Minute),
	})}
}

func (a *allowance) limits(viewer domain.Viewer) bool { return a.perMinute > 0 && !a.exempts(viewer) }

func (a *allowance) spend(ctx context.Context, viewer domain.Viewer) error {
	if !a.limits(viewer) {
		return nil
	}
	wait, err := a.cache.SpendWrite(ctx, a.epoch(), a.name, viewer.ID, a.perMinute)
	if err != nil {
		wait = a.spendLocally(viewer.ID)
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

// moderate is write within the allowance for moderating and deleting.
func (s *Service) moderate(ctx context.Context, c change) (outcome, error) {
	if err := s.moderation.spend(ctx, c.by); err != nil {
		return outcome{}, err
	}
	return s.write(ctx, c)
}
