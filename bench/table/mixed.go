package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/baseline/plain"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/postpage"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

const (
	mixedHotPosts    = 20
	mixedQuietPosts  = 2000
	mixedSockets     = 2000
	mixedConnections = 64
)

var newReplies = load.NewOperation(`subscription($post: ID!, $after: String) { postEvents(postId: $post, after: $after) {
	cursor ... on ReplyAdded { edge { node { ...Reply } } } } } ` + postpage.ReplyFragment)

func (s *session) mixed(ctx context.Context) error {
	return s.raceMixed(ctx, s.rig.NewDatabase, report.AtLeast(3))
}

// mixedOnSQLite has no target, since the baseline has PostgreSQL and Redis.
func (s *session) mixedOnSQLite(ctx context.Context) error {
	return s.raceMixed(ctx, s.rig.NewSQLite, report.Target{})
}

// raceMixed keeps both servers' sockets open throughout, since they take longer to join than a round lasts.
func (s *session) raceMixed(ctx context.Context, newDatabase stack, target report.Target) error {
	site := siteOf(hotPosts(mixedHotPosts, chatter.Users), s.quietPosts(mixedQuietPosts))
	parley, gqlgen, err := s.startBoth(ctx, newDatabase, site)
	if err != nil {
		return err
	}
	sockets := s.scaled(mixedSockets)
	ours, err := joinMixed(ctx, parley, site, sockets)
	if err != nil {
		return err
	}
	defer ours.audience.Close()
	theirs, err := joinMixed(ctx, gqlgen, site, sockets)
	if err != nil {
		return err
	}
	defer theirs.audience.Close()
	if err := awaitListeners(ctx, gqlgen, sockets); err != nil {
		return err
	}
	results, err := s.race(ctx, fmt.Sprintf("A mixed site: 90%% reads, 10%% writes, %s signed-in sockets", report.Count(sockets)), s.roundLength(),
		contender{name: "Parley", server: parley, work: ours.work}, contender{name: "Plain gqlgen", server: gqlgen, work: theirs.work})
	if err != nil {
		return err
	}
	s.compare("requests/s against plain gqlgen", sample.PerSecond, results[0], results[1], target)
	return nil
}

// mixedSite is one server's traffic. Half of the reads, the writes and the sockets go to the hot posts.
type mixedSite struct {
	server   *rig.Server
	site     chatter.Site
	pages    []*postpage.Page
	audience *audience.Audience
	watchers map[*postpage.Page]int64

	replies, deliveries atomic.Int64
}

func joinMixed(ctx context.Context, server *rig.Server, site chatter.Site, sockets int) (m *mixedSite, err error) {
	m = &mixedSite{server: server, site: site, pages: postpage.All(site), watchers: map[*postpage.Page]int64{}}
	cursors := map[*postpage.Page]string{}
	for socket := range sockets {
		page := m.page(socket)
		if m.watchers[page]++; m.watchers[page] == 1 && server.IsParley {
			if cursors[page], err = eventCursor(ctx, server, page.Discussion[0].ID); err != nil {
				return nil, err
			}
		}
	}
	protocol := func(socket int) audience.Protocol {
		page := m.page(socket)
		return audience.GraphQL{Operation: newReplies, Variable: "post", Place: page.Discussion[0].ID, After: cursors[page]}.As(socket % chatter.Users)
	}
	m.audience, err = audience.Join(ctx, audience.Config{Protocol: protocol, Size: sockets, Addrs: []string{server.Addr}, Inspect: m.inspect})
	return m, err
}

// awaitListeners is for plain gqlgen, which cannot replay what a subscription missed while it started.
func awaitListeners(ctx context.Context, gqlgen *rig.Server, want int) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for listeners := 0; listeners < want; time.Sleep(10 * time.Millisecond) {
		if err := gqlgen.Call(ctx, plain.ListenersPath, struct{}{}, &listeners); err != nil {
			return fmt.Errorf("%d of %d subscriptions started: %w", listeners, want, err)
		}
	}
	return nil
}

// page deals out a hot post for each even n, and a quiet one for each odd n, far from the last.
func (m *mixedSite) page(n int) *postpage.Page {
	const prime = 7919
	group := m.pages[:mixedHotPosts]
	if n%2 == 1 {
		group = m.pages[mixedHotPosts:]
	}
	return group[n/2*prime%len(group)]
}

// work lasts until the round's last reply has reached every socket on its post.
func (m *mixedSite) work(ctx context.Context, length time.Duration) (load.Result, error) {
	result, err := load.Drive(ctx, m.server.Addr, load.Plan{Workers: mixedConnections, Duration: length}, m.visitor)
	if err != nil {
		return result, err
	}
	answered := time.Now()
	err = m.audience.AwaitDeliveries(m.deliveries.Load())
	result.Elapsed += time.Since(answered)
	return result, err
}

// visitor makes, of every twenty requests, one a reply and one a like.
func (m *mixedSite) visitor(conn *load.Conn) load.Op {
	return func(n int) error {
		random := int(rand.Int32())
		switch n % 20 {
		case 0:
			reply := int(m.replies.Add(1))
			m.deliveries.Add(m.watchers[m.page(reply)])
			return m.page(reply).Reply(conn, reply)
		case 10:
			return m.page(random).Like(conn, m.site.Liker(rand.N(chatter.Users)), rand.N(postpage.Replies))
		default:
			return m.page(random).Read(conn, rand.N(chatter.Users))
		}
	}
}

func (m *mixedSite) inspect(socket int, delivery []byte) ([]byte, error) {
	_, text, _ := bytes.Cut(delivery, []byte{chatter.Mark})
	if reply, _ := chatter.CutNumber(text); m.page(reply) != m.page(socket) {
		return nil, errors.New("the reply is to another post")
	}
	if !bytes.Contains(text, []byte(`"likeCount":0,"viewerHasLiked":false`)) || bytes.Contains(delivery, []byte(`"errors"`)) {
		return nil, errors.New("the event has errors, or likes that nobody gave")
	}
	return text, nil
}
