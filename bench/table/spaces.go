package table

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

var adminToken = testenv.Token(testenv.User{Subject: "admin", Role: "admin"})

// club is a private space.
type club struct {
	server *rig.Server
	id     string
}

// openClub makes one whose members are the first users.
func openClub(ctx context.Context, server *rig.Server, members int) (club, error) {
	created, err := server.Ask(ctx, adminToken, `mutation { createSpace(input: {key: "club", name: "Club", isPrivate: true}) { space { id } } }`, nil)
	if err != nil {
		return club{}, err
	}
	c := club{server, created.Get("space.id").Str}
	return c, c.admit(ctx, chatter.Sequence(0, 1, members)...)
}

func (c club) admit(ctx context.Context, users ...int) error {
	for some := range slices.Chunk(users, 1000) {
		members := make([]testclient.Vars, len(some))
		for i, user := range some {
			members[i] = testclient.Vars{"userId": chatter.UserID(chatter.Subject(user))}
		}
		if err := c.setMembers(ctx, testclient.Vars{"spaceId": c.id, "members": members}); err != nil {
			return err
		}
	}
	return nil
}

func (c club) remove(ctx context.Context, user int) error {
	return c.setMembers(ctx, testclient.Vars{"spaceId": c.id, "removeUserIds": []string{chatter.UserID(chatter.Subject(user))}})
}

func (c club) setMembers(ctx context.Context, input testclient.Vars) error {
	_, err := c.server.Ask(ctx, adminToken, `mutation($input: SetMembersInput!) { setMembers(input: $input) { __typename } }`, testclient.Vars{"input": input})
	return err
}

// createRoom returns how to follow an empty room of the club.
func (c club) createRoom(ctx context.Context) (audience.GraphQL, error) {
	created, err := c.server.Ask(ctx, adminToken,
		`mutation($space: ID) { createRoom(input: {title: "Live", spaceId: $space}) { room { id comments(first: 0) { eventCursor } } } }`, testclient.Vars{"space": c.id})
	return audience.Room(created.Get("room.id").Str, created.Get("room.comments.eventCursor").Str), err
}

// fillRoom writes a page of comments, in order.
func fillRoom(ctx context.Context, server *rig.Server, id string) (room, error) {
	r := room{server: server, id: id, size: pageSize}
	_, err := load.Drive(ctx, server.Addr, load.Plan{Workers: 1, Count: r.size}, r.writer(func([]byte) {}))
	return r, err
}

func (r room) memberReader(members int) func(*load.Conn) load.Op {
	request, want := newestPage.With("room", r.id), chatter.Sequence(r.size-1, -1, pageSize)
	return func(conn *load.Conn) load.Op {
		return func(n int) error {
			answer, err := conn.Post(chatter.Token(n%members), request)
			if err != nil {
				return err
			}
			return chatter.Expect(answer, want...)
		}
	}
}

func (s *session) privateRoom(ctx context.Context) error {
	parley, err := s.startSite(ctx, s.rig.NewDatabase, siteOf(s.quietPosts(1000)))
	if err != nil {
		return err
	}
	c, err := openClub(ctx, parley, chatter.Users)
	if err != nil {
		return err
	}
	inside, insideErr := c.createRoom(ctx)
	outside, outsideErr := parley.CreateRoom(ctx)
	private, privateErr := fillRoom(ctx, parley, inside.Place)
	public, publicErr := fillRoom(ctx, parley, outside.Place)
	if err := errors.Join(insideErr, outsideErr, privateErr, publicErr); err != nil {
		return err
	}
	results, err := s.race(ctx, "The newest 20 comments, for 1,000 members", s.roundLength(),
		clients("A private room", parley, readers, private.memberReader(chatter.Users)), clients("A public room", parley, readers, public.memberReader(chatter.Users)))
	if err != nil {
		return err
	}
	s.compare("requests/s against a public room", sample.PerSecond, results[0], results[1], report.AtLeast(0.8))
	return nil
}

// largeSpace has 100 members who read and write. The others are only rows, put there by SQL, since none of them signs in.
func (s *session) largeSpace(ctx context.Context) error {
	page := load.NewOperation(`query($room: ID!) { viewer { id } room(id: $room) {
		viewerCanWrite space { viewerRole } comments(first: 20) { nodes { ` + messageFields + ` authorMember { role } } } } }`)
	return s.compareShapes(ctx, "members", 1_000_000, func(ctx context.Context, size int) (shape, error) {
		database, err := s.importSite(ctx, s.rig.NewDatabase, siteOf(s.quietPosts(1000)))
		if err != nil {
			return shape{}, err
		}
		parley, err := s.startVisited(ctx, database)
		if err != nil {
			return shape{}, err
		}
		c, err := openClub(ctx, parley, smallCase)
		if err != nil {
			return shape{}, err
		}
		created, createErr := c.createRoom(ctx)
		r, fillErr := fillRoom(ctx, parley, created.Place)
		err = errors.Join(createErr, fillErr, database.Execute(ctx, fmt.Sprintf(`
			WITH club AS (UPDATE places SET member_count = %d WHERE id = space RETURNING id)
			INSERT INTO members (user_id, space, role, data, joined_at)
			SELECT 1 + (hashint8extended(n, 0) & 1152921504606846975), id, 1, '', n FROM club, generate_series(1, %d) AS n`, size, size-smallCase)))
		write := func(conn *load.Conn) load.Op {
			asUser := r.writer(func([]byte) {})(conn)
			return func(n int) error { return asUser(n % smallCase) }
		}
		return shape{parley, []probe{
			readProbe("a room's page", chatter.Token(1), page.With("room", r.id), messages(chatter.Sequence(pageSize-1, -1, pageSize))),
			{name: "a comment", limit: writesPerRound, worker: write},
		}}, errors.Join(err, database.Settle(ctx))
	})
}

// removals writes each comment when the last has reached everyone. A subscriber who executed alone would load it again.
func (s *session) removals(ctx context.Context) error {
	members := max(s.subscribers(), chatter.Users)
	parley, err := s.startSite(ctx, s.rig.NewDatabase, chatter.Site{Users: members + 1})
	if err != nil {
		return err
	}
	c, err := openClub(ctx, parley, members)
	if err != nil {
		return err
	}
	open := func(ctx context.Context) (audience.Config, *audience.Publisher, error) {
		room, err := c.createRoom(ctx)
		return audience.Config{Protocol: func(user int) audience.Protocol { return room.As(user) }}, parley.Publisher(room.Place), err
	}
	oneByOne := func(before func() error) func(context.Context, broadcast, time.Duration) error {
		return func(ctx context.Context, b broadcast, length time.Duration) (err error) {
			for start := time.Now(); err == nil && time.Since(start) < length; {
				err = errors.Join(before(), b.publisher.Publish(ctx, load.Plan{Workers: 1, Count: 1}), b.audience.Await(b.publisher.Published()))
			}
			return err
		}
	}
	results, err := s.race(ctx, fmt.Sprintf("A private room's events to %s members", report.Count(s.subscribers())), s.roundLength()/2,
		broadcaster{"A removal before each", parley, open}.contender(s.subscribers(), oneByOne(func() error { return errors.Join(c.admit(ctx, members), c.remove(ctx, members)) })),
		broadcaster{"No removals", parley, open}.contender(s.subscribers(), oneByOne(func() error { return nil })))
	if err != nil {
		return err
	}
	statementsAnEvent := func(round sample) float64 { return round.statementsEach() * float64(s.subscribers()) }
	s.judgeRounds("SQL statements an event, with its write, an admission and a removal", results[0].each(statementsAnEvent), report.AtMost(100))
	s.compare("CPU with removals against without", sample.cost, results[0], results[1], report.AtMost(2))
	return nil
}
