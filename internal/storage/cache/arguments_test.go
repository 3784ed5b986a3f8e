package cache

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/metrics"
	"github.com/parley/parley/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// maxArguments is the most that ElastiCache Serverless takes in one command.
const maxArguments = 3999

// argumentCounter notes the longest command that a client has sent in a pipeline, as all of those with a list are.
type argumentCounter struct{ most int }

func (*argumentCounter) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*argumentCounter) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (a *argumentCounter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		for _, command := range commands {
			a.most = max(a.most, len(command.Args()))
		}
		return next(ctx, commands)
	}
}

func TestNoCommandHasMoreArgumentsThanAHostedRedisTakes(t *testing.T) {
	const many = maxArguments + 1
	epoch := domain.RandomID()
	room := &domain.Place{ID: 1, Version: domain.Version{Epoch: epoch, Head: 1}, MessageCount: many}
	var (
		comments  []*domain.Message
		users     []domain.UserID
		sightings []Sighting
	)
	for n := int64(1); n <= many; n++ {
		comments = append(comments, &domain.Message{
			MessageID: domain.MessageID{Place: room.ID, Number: n}, Kind: domain.MessageComment, Body: "two\nlines \u2028 ar", CreatedAt: domain.Time(n),
		})
		users = append(users, domain.UserID(n))
		sightings = append(sightings, Sighting{User: domain.UserID(n)})
	}
	for name, use := range map[string]func(*testing.T, *Cache){
		"filling a room": func(t *testing.T, c *Cache) {
			c.Apply(t.Context(), many, Change{PlaceChange: domain.PlaceChange{Place: room, Messages: comments}, Floor: &domain.Start})
			found, err := c.Excerpts(t.Context(), []ExcerptQuery{{
				Timeline: domain.Timeline{Place: room.ID}, Slice: domain.Slice{Cut: domain.End, Below: 2}, Version: room.Version,
			}})
			require.NoError(t, err)
			require.NotNil(t, found[0].Excerpt)
			require.Len(t, found[0].Excerpt.Entries, 2)
			assert.ElementsMatch(t, comments[many-2:], []*domain.Message{found[0].Excerpt.Entries[0].Item, found[0].Excerpt.Entries[1].Item})
		},
		"presence": func(t *testing.T, c *Cache) {
			_, err := c.ReportSightings(t.Context(), epoch, time.Minute, sightings)
			require.NoError(t, err)
			online, err := c.OnlineAmong(t.Context(), epoch, time.Minute, users)
			require.NoError(t, err)
			assert.Len(t, online, many)
		},
		"connections": func(t *testing.T, c *Cache) {
			opened := domain.Map(users, func(user domain.UserID) Connection { return Connection{User: user, IsOpen: true} })
			_, err := c.ReportConnections(t.Context(), epoch, "", opened)
			require.NoError(t, err)
			c.node = "another"
			assert.Len(t, c.ConnectedElsewhere(t.Context(), epoch, users), many)
		},
		"viewers": func(t *testing.T, c *Cache) {
			c.ReportViewers(t.Context(), epoch, map[domain.PlaceID]Audience{room.ID: {Count: many, Users: users}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, err := Open(testenv.RedisURL(t), metrics.New(), slog.New(slog.DiscardHandler))
			require.NoError(t, err)
			defer c.Close()
			counter := new(argumentCounter)
			clientOf(c).AddHook(counter)

			use(t, c)

			assert.Positive(t, counter.most)
			assert.LessOrEqual(t, counter.most, maxArguments)
		})
	}
}
