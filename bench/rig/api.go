package rig

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/internal/testclient"
)

// AddCommentMutation takes $room and $body, and an idempotency $key if there is one.
const AddCommentMutation = `mutation($room: ID!, $body: String!, $key: String) {
	addComment(input: {roomId: $room, body: $body, idempotencyKey: $key}) { comment { id body createdAt author { name } } } }`

// AddComment is AddCommentMutation, encoded.
var AddComment = load.NewOperation(AddCommentMutation)

// Client talks to a Parley node outside of any measurement.
func (s *Server) Client(token string) testclient.Client {
	return testclient.Client{URL: "http://" + s.Addr, Token: token}
}

// Ask runs an operation that should succeed, and returns the value of its first field.
func (s *Server) Ask(ctx context.Context, token, document string, vars testclient.Vars) (gjson.Result, error) {
	response, err := s.Client(token).Do(ctx, document, vars)
	if err == nil {
		err = response.Err()
	}
	if err != nil {
		return gjson.Result{}, fmt.Errorf("%.80s: %w", document, err)
	}
	return response.Data.Get("*"), nil
}

// CreateRoom makes an empty room, and returns how to follow it from its start.
func (s *Server) CreateRoom(ctx context.Context) (audience.GraphQL, error) {
	created, err := s.Ask(ctx, chatter.Token(0),
		`mutation { createRoom(input: {title: "Live"}) { room { id comments(first: 0) { eventCursor } } } }`, nil)
	return audience.Room(created.Get("room.id").Str, created.Get("room.comments.eventCursor").Str), err
}

// Publisher posts to a room through this node.
func (s *Server) Publisher(room string) *audience.Publisher {
	return &audience.Publisher{Addr: s.Addr, Request: func(text string) []byte {
		return AddComment.With("room", room, "body", text)
	}}
}
