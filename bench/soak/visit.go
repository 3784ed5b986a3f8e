package soak

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/rig"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

const (
	visitorsPerPlace = 10
	stay             = 2 * time.Second
	tokenLife        = 2 * time.Minute

	openPlaces = `mutation {
		createRoom(input: {title: "Live"}) { room { id host { id } } }
		createPost(input: {body: "Today's stream"}) { post { id } } }`
	readRoom = `query($room: ID!) { room(id: $room) {
		viewerCount comments(first: 20) { eventCursor nodes { body author { name } } } } }`
	readPost = `query($post: ID!) { post(id: $post) { conversations { nodes { root { body } } } } viewer { reminders { count } } }`
	// The visitor's reply and message remind the host, who has left by then.
	talkToHost = `mutation($post: ID!, $host: ID!, $body: String!) {
		addReply(input: {postId: $post, body: $body, idempotencyKey: "reply"}) { reply { id } }
		sendDirectMessage(input: {toUserId: $host, body: $body}) { message { id } } }`
)

// site is the nodes, and the places that visitors go to now. Earlier places are never visited again.
type site struct {
	nodes []*rig.Server

	mu     sync.Mutex
	places places
}

type places struct{ room, post, host string }

func openSite(ctx context.Context, nodes []*rig.Server) (*site, error) {
	s := &site{nodes: nodes}
	return s, s.moveOn(ctx, newUser("host", 0))
}

func newUser(kind string, n int) string {
	return testenv.Token(testenv.User{Subject: fmt.Sprint(kind, n), TTL: tokenLife})
}

// moveOn has a new host open a room and a post.
func (s *site) moveOn(ctx context.Context, host string) error {
	response, err := s.nodes[0].Client(host).Do(ctx, openPlaces, nil)
	if err := errors.Join(err, response.Err()); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	ids := gjson.GetMany(response.Data.Raw, "createRoom.room.id", "createPost.post.id", "createRoom.room.host.id")
	s.places = places{ids[0].Str, ids[1].Str, ids[2].Str}
	return nil
}

// visit is a new user who reads and listens on one node, writes on another, lingers, and drops the connection.
func (s *site) visit(ctx context.Context, n int) error {
	ctx, cancel := context.WithTimeout(ctx, testclient.Patience)
	defer cancel()
	if n%visitorsPerPlace == 0 {
		if err := s.moveOn(ctx, newUser("host", 1+n)); err != nil {
			return fmt.Errorf("open new places: %w", err)
		}
	}
	s.mu.Lock()
	at := s.places
	s.mu.Unlock()
	v := visitor{
		token:  newUser("visitor", n),
		near:   s.nodes[n%len(s.nodes)],
		far:    s.nodes[(n+1)%len(s.nodes)],
		body:   chatter.Body(n),
		places: at,
	}
	if err := v.run(ctx); err != nil {
		return fmt.Errorf("visitor %d: %w", n, err)
	}
	return nil
}

type visitor struct {
	places
	token, body string
	near, far   *rig.Server
}

func (v visitor) run(ctx context.Context) error {
	leave := time.After(stay)
	vars := testclient.Vars{"room": v.room, "post": v.post, "host": v.host, "body": v.body}
	room, err := v.near.Ask(ctx, v.token, readRoom, vars)
	if err != nil {
		return err
	}
	vars["after"] = room.Get("comments.eventCursor").Str
	socket, err := v.near.Client(v.token).Dial(ctx)
	if err != nil {
		return err
	}
	defer socket.Close()
	events, err := socket.Start(ctx, audience.Subscription, vars)
	for _, subscription := range []string{
		`subscription { reminders { count } }`,
		`subscription { viewerEvents { cursor } }`,
		`subscription($post: ID!) { postEvents(postId: $post) { cursor } }`,
		`subscription($room: ID!) { roomViewerCount(roomId: $room) }`,
	} {
		_, startErr := socket.Start(ctx, subscription, vars)
		err = errors.Join(err, startErr)
	}
	for _, operation := range []string{rig.AddCommentMutation, talkToHost, readPost} {
		_, askErr := v.far.Ask(ctx, v.token, operation, vars)
		err = errors.Join(err, askErr)
	}
	if err != nil {
		return err
	}
	if err := v.awaitOwnComment(ctx, events); err != nil {
		return fmt.Errorf("wait for their own comment: %w", err)
	}
	<-leave
	return nil
}

func (v visitor) awaitOwnComment(ctx context.Context, events *testclient.Subscription) error {
	for {
		event, err := events.Receive(ctx)
		if err := errors.Join(err, event.Err()); err != nil || strings.Contains(event.Body, v.body) {
			return err
		}
	}
}
