package cache

import (
	"context"
	"time"

	"github.com/go-redis/redis_rate/v10"

	"github.com/parley/parley/internal/domain"
)

// SpendWrite takes one write from a user's allowance on all nodes, or returns how long to wait for one.
func (c *Cache) SpendWrite(ctx context.Context, epoch int64, user domain.UserID, perMinute int) (wait time.Duration, err error) {
	err = c.call(ctx, "rate", func(ctx context.Context) error {
		result, err := redis_rate.NewLimiter(c.client).Allow(ctx, key(epoch, "writes", int64(user.Stream())), redis_rate.PerMinute(perMinute))
		if err == nil && result.Allowed == 0 {
			wait = max(result.RetryAfter, time.Millisecond)
		}
		return err
	})
	return wait, err
}
