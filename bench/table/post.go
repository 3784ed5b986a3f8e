package table

import (
	"context"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/rig"
	"github.com/parley/parley/internal/testclient"
)

const postKey = "article"

// These ask for the viewer, so that every request is executed and none gets a shared response.
var (
	repliesPage = load.NewOperation(`query($post: ID!) { viewer { id } post(id: $post) {
		replies(first: 20, order: NEWEST_FIRST) { ` + pageFields + ` } } }`)
	conversationsPage = load.NewOperation(`query($post: ID!) { viewer { id } post(id: $post) {
		conversations(first: 20) { totalCount nodes { root { ` + messageFields + ` } replies(first: 0) { totalCount } } } } }`)
	ancestorsPage = load.NewOperation(`query($reply: ID!) { viewer { id } node(id: $reply) {
		... on Reply { ancestors(last: 20) { ` + messageFields + ` } } } }`)
	conversationPage = load.NewOperation(`query($reply: ID!) { viewer { id } node(id: $reply) {
		... on Reply { conversation { replies(first: 20, order: NEWEST_FIRST) { ` + pageFields + ` } } } } }`)
)

func (s *session) post(ctx context.Context) error {
	const depth = 5
	return s.compareShapes(ctx, "replies", 100_000, func(ctx context.Context, size int) (shape, error) {
		p, err := s.startPost(ctx, size, depth)
		newestRoot := (size - 1) / depth * depth
		return shape{p.server, []probe{
			readProbe("a page of replies", chatter.Token(1), repliesPage.With("post", p.id),
				messages(chatter.Sequence(size-1, -1, pageSize))),
			readProbe("a page of conversations", chatter.Token(1), conversationsPage.With("post", p.id),
				messages(chatter.Sequence(newestRoot, -depth, pageSize))),
			replyProbe("a reply", "post", p.id),
		}}, err
	})
}

func (s *session) chain(ctx context.Context) error {
	return s.compareShapes(ctx, "levels", 10_000, func(ctx context.Context, size int) (shape, error) {
		p, err := s.startPost(ctx, size, size)
		return shape{p.server, []probe{
			readProbe("a page of ancestors", chatter.Token(1), ancestorsPage.With("reply", p.newestReply),
				messages(chatter.Sequence(size-1-pageSize, 1, pageSize))),
			readProbe("a page of the conversation", chatter.Token(1), conversationPage.With("reply", p.newestReply),
				messages(chatter.Sequence(size-1, -1, pageSize))),
			replyProbe("a reply at the end", "post", p.id, "replyTo", p.newestReply),
		}}, err
	})
}

// post is an imported post on a Parley node.
type post struct {
	server          *rig.Server
	id, newestReply string
}

func (s *session) startPost(ctx context.Context, replies, depth int) (post, error) {
	server, err := s.startParley(ctx, chatter.Post(postKey, replies, depth))
	if err != nil {
		return post{}, err
	}
	found, err := server.Ask(ctx, "",
		`query($key: String) { post(key: $key) { id replies(last: 1) { nodes { id } } } }`, testclient.Vars{"key": postKey})
	return post{server, found.Get("id").Str, found.Get("replies.nodes.0.id").Str}, err
}
