package table

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/postpage"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

// postEventsDocument asks for all that a page shows of a new reply's conversation, viewer fields included.
//
//go:embed post_events.graphql
var postEventsDocument string

// postEvents writes each reply when the last has reached everyone, so that no two share an execution or a write.
func (s *session) postEvents(ctx context.Context) error {
	users := max(s.subscribers(), chatter.Users)
	site := chatter.Site{Users: users, Groups: []chatter.Group{hotPosts(1, users), s.quietPosts(1000)}}
	parley, err := s.startSite(ctx, s.rig.NewDatabase, site)
	if err != nil {
		return err
	}
	oneByOne := func(ctx context.Context, b broadcast, length time.Duration) error {
		return b.publisher.Flood(ctx, load.Plan{Workers: 1, Duration: length}, b.audience, 0)
	}
	guests := watchedPost{server: parley, page: postpage.All(site)[0], operation: load.NewOperation(postEventsDocument)}
	signedIn := guests
	signedIn.signedIn = true
	results, err := s.race(ctx, fmt.Sprintf("A post page's events to %s subscribers", report.Count(s.subscribers())), s.roundLength()/2,
		broadcaster{"Signed in", parley, signedIn.open}.contender(s.subscribers(), oneByOne),
		broadcaster{"Guests", parley, guests.open}.contender(s.subscribers(), oneByOne))
	if err != nil {
		return err
	}
	statementsAnEvent := func(round sample) float64 { return round.statementsEach() * float64(s.subscribers()) }
	s.judgeRounds("SQL statements an event, with its write", results[0].each(statementsAnEvent), report.AtMost(40))
	s.compare("CPU signed in against guests", sample.cost, results[0], results[1], report.AtMost(2))
	return nil
}

// watchedPost is a post whose subscribers are all guests, or all different users.
type watchedPost struct {
	server    *rig.Server
	page      *postpage.Page
	operation load.Operation
	signedIn  bool
}

func (w watchedPost) open(ctx context.Context) (audience.Config, *audience.Publisher, error) {
	post := w.page.Discussion[0].ID
	after, err := eventCursor(ctx, w.server, post)
	protocol := func(user int) audience.Protocol {
		guest := audience.GraphQL{Operation: w.operation, Variable: "postId", Place: post, After: after}
		if w.signedIn {
			return guest.As(user)
		}
		return guest
	}
	request := func(text string) []byte { return postpage.AddReply(post, w.rootFor([]byte(text[1:])).ID, text) }
	return audience.Config{Protocol: protocol, Inspect: w.inspect}, &audience.Publisher{Addr: w.server.Addr, Request: request}, err
}

// rootFor takes what follows a new reply's mark.
func (w watchedPost) rootFor(text []byte) chatter.Message {
	n, _ := chatter.CutNumber(text)
	return w.page.Discussion[w.page.Root(n)]
}

// inspect reads a preview of a conversation, which opens with its root and ends with the new reply.
func (w watchedPost) inspect(user int, delivery []byte) ([]byte, error) {
	if bytes.Contains(delivery, []byte(`"errors"`)) {
		return nil, errors.New("the event has errors")
	}
	text := delivery[bytes.LastIndexByte(delivery, chatter.Mark)+1:]
	root := w.rootFor(text)
	_, likes, _ := bytes.Cut(delivery, []byte(`"likeCount":`))
	count, rest := chatter.CutNumber(likes)
	if count != len(root.LikedBy) {
		return nil, fmt.Errorf("the root's likeCount is not %d", len(root.LikedBy))
	}
	liked := w.signedIn && slices.Contains(root.LikedBy, user)
	if bytes.HasPrefix(rest, []byte(`"viewerHasLiked":true`)) != liked {
		return nil, fmt.Errorf("the root's viewerHasLiked is not %t", liked)
	}
	return text, nil
}

// idleSignedIn has a new node for each round, since a process keeps some memory from each audience.
func (s *session) idleSignedIn(ctx context.Context) error {
	database, err := s.importSite(ctx, s.rig.NewDatabase, chatter.Site{Users: max(1+s.subscribers(), chatter.Users)})
	if err != nil {
		return err
	}
	var live, resident []float64
	for range s.Rounds {
		err := withRemindedRoom(database, func(b broadcaster) error {
			cost, err := b.memoryPerSubscriber(ctx, s.subscribers())
			live, resident = append(live, cost.live/1e3), append(resident, cost.resident/1e3)
			return err
		})
		if err != nil {
			return err
		}
	}
	s.judgeRounds("live KB a socket with a room and reminders", live, report.AtMost(18))
	s.judgeRounds("resident KB of the same", resident, report.AtMost(18))
	if s.Profile == "" {
		return nil
	}
	return withRemindedRoom(database, func(b broadcaster) error {
		return b.attend(ctx, s.subscribers(), func(broadcast) error { return s.profileIdle(ctx, b.server) })
	})
}

// withRemindedRoom runs a node whose subscribers are different users, each with a room and their reminders.
func withRemindedRoom(database *rig.Database, use func(broadcaster) error) error {
	parley, err := database.StartParley()
	if err != nil {
		return err
	}
	defer parley.Close()
	open := func(ctx context.Context) (audience.Config, *audience.Publisher, error) {
		room, err := parley.CreateRoom(ctx)
		protocol := func(user int) audience.Protocol { return room.As(user).WithReminders() }
		return audience.Config{Protocol: protocol}, parley.Publisher(room.Place), err
	}
	return parley.Explain(use(broadcaster{"Parley", parley, open}))
}
