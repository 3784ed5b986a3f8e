package table

import (
	"context"
	"fmt"
	"time"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

// roomSample finds the cost of the fan-out by taking away that of the same comments with one viewer.
func (s *session) roomSample(ctx context.Context) error {
	const flood, trickle = 500, 20
	parley, err := s.startParley(ctx)
	if err != nil {
		return err
	}
	open := func(ctx context.Context) (audience.Config, *audience.Publisher, error) {
		room, err := parley.CreateRoom(ctx)
		return audience.Config{Protocol: audience.Everyone(audience.Sample(room.Place)), Summary: audience.ReadSample}, parley.Publisher(room.Place), err
	}
	var kilobytes, rates []float64
	watched := func(viewers int, rate float64) contender {
		return broadcaster{fmt.Sprintf("%g a second to %s", rate, report.Count(viewers)), parley, open}.contender(viewers, func(ctx context.Context, b broadcast, length time.Duration) error {
			bytes, published := b.audience.Bytes(), b.publisher.Published()
			err := b.publisher.Publish(ctx, load.Paced(rate, length))
			if rate == flood && viewers > 1 {
				kilobytes = append(kilobytes, float64(b.audience.Bytes()-bytes)/1e3/float64(viewers)/length.Seconds())
				rates = append(rates, float64(b.publisher.Published()-published)/length.Seconds())
			}
			return err
		})
	}
	results, err := s.race(ctx, "A room's sample", 2*s.roundLength(),
		watched(s.subscribers(), flood), watched(1, flood), watched(s.subscribers(), trickle), watched(1, trickle))
	if err != nil {
		return err
	}
	fanOut := func(crowd, alone rounds) []float64 {
		cores := crowd.each(sample.cores)
		for i, writing := range alone.each(sample.cores) {
			cores[i] -= writing
		}
		return cores
	}
	s.judgeRounds("comments/s kept up", s.measured(rates), report.AtLeast(0.99*flood))
	s.judgeRounds("KB a second for each viewer", s.measured(kilobytes), report.AtMost(10))
	s.judge(report.Ratio("fan-out CPU against 20 comments a second", fanOut(results[0], results[1]), fanOut(results[2], results[3]), report.AtMost(1.5)))
	s.judgeRounds("p99, ms", results[0].each(sample.p99), report.AtMost(500))
	return nil
}

var sendHeart = load.NewOperation(`mutation($room: ID!) { sendSignal(input: {placeId: $room, kind: "heart"}) { placeId } }`)

// hearts has as many senders as viewers, who have each sent one before the round.
func (s *session) hearts(ctx context.Context) error {
	parley, err := s.startSite(ctx, s.rig.NewDatabase, chatter.Site{Users: max(s.subscribers(), chatter.Users)})
	if err != nil {
		return err
	}
	sizes := []int{s.subscribers(), s.subscribers() / 10}
	crowds := []*heartCrowd{newHeartCrowd(parley, sizes[0]), newHeartCrowd(parley, sizes[1])}
	results, err := s.race(ctx, "A heart a second from each viewer, and activity for all", 2*s.roundLength(), crowds[0].contender(), crowds[1].contender())
	if err != nil {
		return err
	}
	s.judgeRounds("hearts/s kept up", s.measured(crowds[0].rates), report.AtLeast(0.99*float64(sizes[0])))
	s.judgeRounds("SQL statements a second, beside background work", s.measured(crowds[0].statements), report.Target{})
	s.judgeRounds("the same with a tenth of the viewers", s.measured(crowds[1].statements), report.Target{})
	s.judge(report.Ratio("Redis calls against a tenth of the viewers", s.measured(crowds[0].redisCalls), s.measured(crowds[1].redisCalls), report.AtMost(1.2)))
	s.judgeRounds("p99 of the oldest heart in each result, ms", results[0].each(sample.p99), report.AtMost(500))
	return nil
}

// heartCrowd keeps what each round cost, by the second.
type heartCrowd struct {
	server                        *rig.Server
	tokens                        []string
	rates, statements, redisCalls []float64
}

func newHeartCrowd(server *rig.Server, size int) *heartCrowd {
	c := &heartCrowd{server: server}
	for user := range size {
		c.tokens = append(c.tokens, chatter.SignIn(user))
	}
	return c
}

func (c *heartCrowd) contender() contender {
	return broadcaster{report.Count(len(c.tokens)) + " viewers", c.server, c.open}.contender(len(c.tokens), c.send)
}

func (c *heartCrowd) open(ctx context.Context) (audience.Config, *audience.Publisher, error) {
	room, err := c.server.CreateRoom(ctx)
	request := sendHeart.With("room", room.Place)
	newPublisher := func() *audience.Publisher {
		return &audience.Publisher{Addr: c.server.Addr, Tokens: c.tokens, Request: func(string) []byte { return request }}
	}
	if err == nil {
		err = newPublisher().Publish(ctx, load.Plan{Workers: writers, Count: len(c.tokens)})
	}
	publisher := newPublisher()
	protocol := func(user int) audience.Protocol { return audience.Activity(room.Place).As(user) }
	return audience.Config{Protocol: protocol, Summary: publisher.ReadSignals}, publisher, err
}

func (c *heartCrowd) send(ctx context.Context, b broadcast, length time.Duration) error {
	published := b.publisher.Published()
	statements, redisCalls, err := c.work(ctx)
	if err == nil {
		err = b.publisher.Publish(ctx, load.Paced(float64(len(c.tokens)), length))
	}
	if err != nil {
		return err
	}
	statementsAfter, redisCallsAfter, err := c.work(ctx)
	c.rates = append(c.rates, float64(b.publisher.Published()-published)/length.Seconds())
	c.statements = append(c.statements, (statementsAfter-statements)/length.Seconds())
	c.redisCalls = append(c.redisCalls, (redisCallsAfter-redisCalls)/length.Seconds())
	return err
}

func (c *heartCrowd) work(ctx context.Context) (statements, redisCalls float64, _ error) {
	sql, err := c.server.Metric(ctx, "parley_sql_statements_total")
	if err != nil {
		return 0, 0, err
	}
	redis, err := c.server.Metric(ctx, "parley_redis_round_trips_total")
	return sql.Sum() - sql["jobs"], redis.Sum(), err
}
