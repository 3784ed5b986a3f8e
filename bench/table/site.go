package table

import (
	"context"
	"errors"
	"fmt"

	"github.com/parley/parley/bench/baseline/plain"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/postpage"
	"github.com/parley/parley/bench/rig"
	"github.com/parley/parley/internal/testclient"
)

// hotPosts fill a page each, and a quarter of the users have liked something on them.
func hotPosts(posts, users int) chatter.Group {
	return chatter.Group{Posts: posts, Replies: postpage.Replies, Likers: users / 4}
}

func (s *session) quietPosts(posts int) chatter.Group {
	return chatter.Group{Posts: s.scaled(posts), Replies: 9, Likers: 2}
}

func siteOf(groups ...chatter.Group) chatter.Site {
	return chatter.Site{Users: chatter.Users, Groups: groups}
}

// hotSite is one hot post, and then 1,000 quiet ones, so that no table is small enough to scan.
func (s *session) hotSite() chatter.Site {
	return siteOf(hotPosts(1, chatter.Users), s.quietPosts(1000))
}

// stack makes an empty database of one kind.
type stack func(context.Context) (*rig.Database, error)

func (s *session) importSite(ctx context.Context, newDatabase stack, site chatter.Site) (*rig.Database, error) {
	database, err := newDatabase(ctx)
	if err != nil {
		return nil, err
	}
	_, err = database.Import(ctx, site.Export)
	return database, err
}

func (s *session) startSite(ctx context.Context, newDatabase stack, site chatter.Site) (*rig.Server, error) {
	database, err := s.importSite(ctx, newDatabase, site)
	if err != nil {
		return nil, err
	}
	return s.startVisited(ctx, database)
}

// startVisited starts a node that each of chatter.Users has signed in to, so that no round pays for a first visit, or for indexing an import.
func (s *session) startVisited(ctx context.Context, database *rig.Database, settings ...string) (*rig.Server, error) {
	server, err := s.keep(database.StartParley(settings...))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(database.AwaitIndex(ctx), database.Settle(ctx)); err != nil {
		return nil, err
	}
	request := load.NewOperation(`{ viewer { id } }`).With()
	_, err = load.Drive(ctx, server.Addr, load.Plan{Workers: 8, Count: chatter.Users}, func(conn *load.Conn) load.Op {
		return func(user int) error {
			_, err := conn.Post(chatter.Token(user), request)
			return err
		}
	})
	return server, err
}

// startPlain starts plain gqlgen on a database of its own.
func (s *session) startPlain(ctx context.Context, seed plain.Seed) (*rig.Server, error) {
	database, err := s.rig.NewDatabase(ctx)
	if err != nil {
		return nil, err
	}
	server, err := s.startBaseline("gqlgen", "--redis", s.rig.Redis.Addr(), "--database", database.URL)
	if err != nil {
		return nil, err
	}
	if err := server.Call(ctx, plain.SeedPath, seed, new(struct{})); err != nil {
		return nil, err
	}
	return server, database.Settle(ctx)
}

// startBoth starts Parley and plain gqlgen with the same site.
func (s *session) startBoth(ctx context.Context, newDatabase stack, site chatter.Site) (parley, gqlgen *rig.Server, err error) {
	if parley, err = s.startSite(ctx, newDatabase, site); err != nil {
		return nil, nil, err
	}
	gqlgen, err = s.startPlain(ctx, plain.Seed{Site: site})
	return parley, gqlgen, err
}

// eventCursor is where to subscribe from, to get every later change of a post.
func eventCursor(ctx context.Context, parley *rig.Server, post string) (string, error) {
	found, err := parley.Ask(ctx, "", `query($post: ID!) { post(id: $post) { replies(first: 0) { eventCursor } } }`, testclient.Vars{"post": post})
	if err == nil && !found.IsObject() {
		err = fmt.Errorf("there is no post %s", post)
	}
	return found.Get("replies.eventCursor").Str, err
}
