package table

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/postpage"
	"github.com/parley/parley/bench/report"
)

const manyQuietPosts = 5000

func (s *session) quiet(ctx context.Context) error {
	site := siteOf(s.quietPosts(manyQuietPosts))
	parley, gqlgen, err := s.startBoth(ctx, s.rig.NewDatabase, site)
	if err != nil {
		return err
	}
	pages := postpage.All(site)
	results, err := s.race(ctx, report.Count(len(pages))+" quiet posts read at random, signed in", s.roundLength(),
		clients("Parley", parley, readers, pageReader(pages...)), clients("Plain gqlgen", gqlgen, readers, pageReader(pages...)))
	if err != nil {
		return err
	}
	s.compare("requests/s against plain gqlgen", sample.PerSecond, results[0], results[1], report.AtLeast(1.5))
	return nil
}

func (s *session) quietCold(ctx context.Context) error {
	site := siteOf(s.quietPosts(manyQuietPosts))
	database, err := s.importSite(ctx, s.rig.NewDatabase, site)
	if err != nil {
		return err
	}
	withRedis, err := s.startVisited(ctx, database)
	if err != nil {
		return err
	}
	without, err := s.startVisited(ctx, database, "REDIS_URL=")
	if err != nil {
		return err
	}
	pages := postpage.All(site)
	cold := clients("Parley, cold Redis", withRedis, readers, pageReader(pages...))
	cold.around = func(ctx context.Context, round func() error) error {
		if err := s.rig.FlushRedis(ctx); err != nil {
			return err
		}
		return round()
	}
	results, err := s.race(ctx, report.Count(len(pages))+" quiet posts, with Redis emptied before each round", s.roundLength(),
		cold, clients("Parley, no Redis", without, readers, pageReader(pages...)))
	if err != nil {
		return err
	}
	s.compare("requests/s with a cold Redis against none", sample.PerSecond, results[0], results[1], report.AtLeast(0.9))
	return nil
}

// counts asks once a round, with Redis empty. The verdict is on the worst round, the warm-up included.
func (s *session) counts(ctx context.Context) error {
	// settle outlasts a shared answer, and gives a fill in the background time to happen.
	const settle = 1200 * time.Millisecond
	big := chatter.Group{Posts: 20, Replies: s.scaled(2000)}
	parley, err := s.startSite(ctx, s.rig.NewDatabase, siteOf(big))
	if err != nil {
		return err
	}
	var fills []float64
	var filledBefore float64
	coldRound := func(ctx context.Context, round func() error) error {
		if err := s.rig.FlushRedis(ctx); err != nil {
			return err
		}
		if err := round(); err != nil {
			return err
		}
		time.Sleep(settle)
		refreshes, err := parley.Metric(ctx, "parley_timeline_refreshes_total")
		fills, filledBefore = append(fills, refreshes["fill"]-filledBefore), refreshes["fill"]
		return err
	}
	once := countsProbe(big).contender(parley, big.Replies, "replies")
	once.around = coldRound
	if _, err := s.race(ctx, "The reply counts of 20 big posts, cold", s.roundLength(), once); err != nil {
		return err
	}
	s.judge(report.Verdict{What: "windows filled by a request", Value: slices.Max(fills), Rounds: fills, Target: report.AtMost(0)})
	return nil
}

func countsProbe(posts chatter.Group) probe {
	var nodes []string
	for _, discussion := range slices.Backward(siteOf(posts).Discussions()) {
		nodes = append(nodes, fmt.Sprintf(`{"id":%q,"replies":{"totalCount":%d}}`, discussion[0].ID, posts.Replies))
	}
	request := load.NewOperation(`{ posts(first: 20) { nodes { id replies(first: 0) { totalCount } } } }`).With()
	p := readProbe("Parley", "", request, exactly(`{"data":{"posts":{"nodes":[`+strings.Join(nodes, ",")+`]}}}`))
	p.limit = 1
	return p
}

func exactly(want string) func(answer []byte) error {
	return func(answer []byte) error {
		if string(answer) != want {
			return fmt.Errorf("the answer is\n%s\nand should be\n%s", answer, want)
		}
		return nil
	}
}
