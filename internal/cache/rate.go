package cache

import (
	"context"
	"time"

	"github.com/parley/parley/internal/domain"
)

var spendWrite = loadScript("rate")

// SpendWrite takes one write from a user's allowance on all nodes, or returns how long to wait for one.
func (c *Cache) SpendWrite(ctx context.Context, epoch int64, allowance string, user domain.UserID, perMinute int) (wait time.Duration, err error) {
	answers, err := c.run(ctx, spendWrite, invocation{keys: []string{key(epoch, allowance, int64(user.Stream()))}, args: []any{perMinute}})
	if err != nil {
		return 0, err
	}
	microseconds, err := answers[0].Int64()
	if microseconds > 0 {
		wait = max(time.Duration(microseconds)*time.Microsecond, time.Millisecond)
	}
	return wait, err
}
