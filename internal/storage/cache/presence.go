package cache

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/parley/parley/internal/domain"
)

// usersPerCommand keeps a command well under the 3,999 arguments that a hosted Redis may allow.
const usersPerCommand = 1000

var (
	presenceReport = loadScript("presence_report")
	presenceCheck  = loadScript("presence_check")
	presenceRead   = loadScript("presence_read")
)

func onlineKey(epoch int64) string { return key(epoch, "online", 0) }

// Sighting is an age and not a time, so that nodes' clocks need not agree.
type Sighting struct {
	User domain.UserID
	Age  time.Duration
}

// ReportSightings refreshes users' last-seen times. If it reports a loss, all earlier ones must be sent again.
func (c *Cache) ReportSightings(ctx context.Context, epoch int64, timeout time.Duration, sightings []Sighting) (lost bool, _ error) {
	if !c.Up() {
		return false, ErrDown
	}
	keys := []string{onlineKey(epoch), key(epoch, "online:"+c.node, 0)}
	var invocations []invocation
	for _, chunk := range chunksOrEmpty(sightings) {
		args := []any{timeout.Microseconds()}
		for _, sighting := range chunk {
			args = append(args, hex(int64(sighting.User)), sighting.Age.Microseconds())
		}
		invocations = append(invocations, invocation{keys: keys, args: args})
	}
	answers, err := c.runInTurns(ctx, presenceReport, invocations)
	return slices.ContainsFunc(answers, func(answer *redis.Cmd) bool { return integer(answer.Val()) == 1 }), err
}

// chunksOrEmpty cuts a list of users into commands. An empty list gets one too, which renews the lease of the earlier ones.
func chunksOrEmpty[T any](list []T) [][]T {
	if len(list) == 0 {
		return [][]T{nil}
	}
	return slices.Collect(slices.Chunk(list, usersPerCommand))
}

// OnlineUsers returns at least the users of a slice taken from the most recent down, and how many are online.
func (c *Cache) OnlineUsers(ctx context.Context, epoch int64, timeout time.Duration, slice domain.Slice) ([]*domain.OnlineUser, int, error) {
	answers, err := c.run(ctx, presenceRead, invocation{
		keys: []string{onlineKey(epoch)}, args: []any{timeout.Microseconds(), slice.Cut.Major, slice.Below},
	})
	if err != nil {
		return nil, 0, err
	}
	values, _ := answers[0].Slice()
	below, _ := values[1].([]any)
	above, _ := values[2].([]any)
	var users []*domain.OnlineUser
	for pair := range slices.Chunk(slices.Concat(below, above), 2) {
		member, _ := pair[0].(string)
		score, _ := pair[1].(string)
		user, _ := strconv.ParseInt(member, 16, 64)
		seenAt, _ := strconv.ParseFloat(score, 64)
		users = append(users, &domain.OnlineUser{User: domain.UserID(user), LastSeenAt: domain.Time(seenAt)})
	}
	return users, int(integer(values[0])), nil
}

// OnlineAmong returns those of the users who are online.
func (c *Cache) OnlineAmong(ctx context.Context, epoch int64, timeout time.Duration, users []domain.UserID) (online []domain.UserID, _ error) {
	for chunk := range slices.Chunk(users, usersPerCommand) {
		args := append([]any{timeout.Microseconds()}, domain.Map(chunk, func(user domain.UserID) any { return hex(int64(user)) })...)
		answers, err := c.run(ctx, presenceCheck, invocation{keys: []string{onlineKey(epoch)}, args: args})
		if err != nil {
			return online, err
		}
		flags, _ := answers[0].Int64Slice()
		for i, flag := range flags {
			if flag == 1 {
				online = append(online, chunk[i])
			}
		}
	}
	return online, nil
}
