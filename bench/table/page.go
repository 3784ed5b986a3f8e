package table

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/postpage"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

const (
	likesPerSecond   = 200
	repliesPerSecond = 20
	// usualUser has liked nothing, and moderates nothing.
	usualUser = 1
)

func (s *session) page(ctx context.Context) error { return s.racePage(ctx, s.rig.NewDatabase) }

func (s *session) pageOnSQLite(ctx context.Context) error { return s.racePage(ctx, s.rig.NewSQLite) }

func (s *session) racePage(ctx context.Context, newDatabase stack) error {
	site := s.hotSite()
	parley, gqlgen, err := s.startBoth(ctx, newDatabase, site)
	if err != nil {
		return err
	}
	page := postpage.All(site)[0]
	bare, err := s.startBarePage(page)
	if err != nil {
		return err
	}
	heading := fmt.Sprintf("A post page with likes, %s bytes, for 1,000 signed-in users", report.Count(len(page.Answer(usualUser))))
	results, err := s.race(ctx, heading, s.roundLength(),
		clients("Parley", parley, readers, pageReader(page)), bare, clients("Plain gqlgen", gqlgen, readers, pageReader(page)))
	if err != nil {
		return err
	}
	s.compare("requests/s against bare net/http", sample.PerSecond, results[0], results[1], report.AtLeast(0.3))
	s.compare("requests/s against plain gqlgen", sample.PerSecond, results[0], results[2], report.AtLeast(10))
	return nil
}

// pageReader reads any of the pages, as each user in turn.
func pageReader(pages ...*postpage.Page) func(*load.Conn) load.Op {
	return func(conn *load.Conn) load.Op {
		return func(n int) error { return pages[rand.N(len(pages))].Read(conn, n%chatter.Users) }
	}
}

// startBarePage gets the same requests as the others, and its answers the same check, but all are one user's.
func (s *session) startBarePage(page *postpage.Page) (contender, error) {
	bare, err := s.startBaseline("bare", "--answer", string(page.Answer(usualUser)))
	return clients("Bare net/http", bare, readers, func(conn *load.Conn) load.Op {
		return func(n int) error { return page.ReadAs(conn, chatter.Token(n), usualUser) }
	}), err
}

func (s *session) pageBusy(ctx context.Context) error {
	site := s.hotSite()
	parley, err := s.startSite(ctx, s.rig.NewDatabase, site)
	if err != nil {
		return err
	}
	bare, err := s.startBarePage(postpage.All(site)[0])
	if err != nil {
		return err
	}
	b := &busyPage{server: parley, site: site, page: postpage.All(site)[0]}
	results, err := s.race(ctx, "The post page, while Parley takes 200 likes and 20 replies a second", s.roundLength(),
		contender{name: "Parley", server: parley, work: b.readAndWrite}, bare)
	if err != nil {
		return err
	}
	s.compare("requests/s against bare net/http", sample.PerSecond, results[0], results[1], report.AtLeast(0.15))
	s.judgeRounds("likes/s kept up", s.measured(b.likeRates), report.AtLeast(0.99*likesPerSecond))
	s.judgeRounds("replies/s kept up", s.measured(b.replyRates), report.AtLeast(0.99*repliesPerSecond))
	return nil
}

// busyPage is read, liked and answered at once.
type busyPage struct {
	server                *rig.Server
	site                  chatter.Site
	page                  *postpage.Page
	likes                 atomic.Int64
	likeRates, replyRates []float64
}

func (b *busyPage) readAndWrite(ctx context.Context, length time.Duration) (reads load.Result, err error) {
	group, ctx := errgroup.WithContext(ctx)
	pace := func(rate float64, worker func(*load.Conn) load.Op, rates *[]float64) {
		group.Go(func() error {
			writes, err := load.Drive(ctx, b.server.Addr, load.Paced(rate, length), worker)
			*rates = append(*rates, float64(writes.Ops)/length.Seconds())
			return err
		})
	}
	pace(likesPerSecond, b.liker, &b.likeRates)
	pace(repliesPerSecond, b.replier, &b.replyRates)
	group.Go(func() (err error) {
		reads, err = load.Drive(ctx, b.server.Addr, load.Plan{Workers: readers, Duration: length}, pageReader(b.page))
		return err
	})
	err = group.Wait()
	return reads, err
}

// liker reads the page straight after each like, when an old answer is likeliest.
func (b *busyPage) liker(conn *load.Conn) load.Op {
	return func(int) error {
		user := b.site.Liker(int(b.likes.Add(1)))
		if err := b.page.Like(conn, user, rand.N(postpage.Replies)); err != nil {
			return err
		}
		return b.page.Read(conn, user)
	}
}

func (b *busyPage) replier(conn *load.Conn) load.Op {
	return func(n int) error { return b.page.Reply(conn, n) }
}
