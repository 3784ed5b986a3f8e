package plain

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/parley/parley/bench/baseline/plain/graph"
)

const namesKey = "plain:names"

func timelineKey(room string) string    { return "plain:timeline:" + room }
func eventsChannel(place string) string { return "plain:events:" + place }
func bodiesKey(room string) string      { return "plain:bodies:" + room }

// Copy is a room as Parley answered it, newest first. With the same IDs and cursors, both servers send the same bytes.
type Copy struct {
	Room  string
	Edges []Edge
}

// Edge is a comment and its cursor.
type Edge struct {
	Cursor string
	Node   struct {
		graph.Comment
		Author graph.User
	}
}

// cache keeps a ZSET of cursors for each room and post, a hash of comments for each room, and one hash of users' names.
type cache struct{ redis *redis.Client }

func (c cache) save(ctx context.Context, room Copy) error {
	pipe := c.redis.Pipeline()
	pipe.Del(ctx, timelineKey(room.Room), bodiesKey(room.Room))
	for rank, edge := range room.Edges {
		edge.Node.AuthorID = edge.Node.Author.ID
		comment, err := json.Marshal(edge.Node.Comment)
		if err != nil {
			return err
		}
		pipe.ZAdd(ctx, timelineKey(room.Room), redis.Z{Score: float64(-rank), Member: edge.Cursor})
		pipe.HSet(ctx, bodiesKey(room.Room), edge.Cursor, comment)
		pipe.HSet(ctx, namesKey, edge.Node.Author.ID, edge.Node.Author.Name)
	}
	_, err := pipe.Exec(ctx)
	return err
}

func (c cache) page(ctx context.Context, room string, first int, after *string) (*graph.CommentConnection, error) {
	var start int64
	if after != nil {
		rank, err := c.redis.ZRevRank(ctx, timelineKey(room), *after).Result()
		if err != nil {
			return nil, fmt.Errorf("find the cursor: %w", err)
		}
		start = rank + 1
	}
	end := start + int64(first)
	pipe := c.redis.Pipeline()
	cursors, total := pipe.ZRevRange(ctx, timelineKey(room), start, end-1), pipe.ZCard(ctx, timelineKey(room))
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, err
	}
	page := &graph.CommentConnection{TotalCount: int(total.Val()), PageInfo: &graph.PageInfo{HasNextPage: end < total.Val()}}
	if len(cursors.Val()) == 0 {
		return page, nil
	}
	page.PageInfo.EndCursor = &cursors.Val()[len(cursors.Val())-1]
	var err error
	page.Edges, err = c.edges(ctx, room, cursors.Val())
	return page, err
}

func (c cache) edges(ctx context.Context, room string, cursors []string) ([]*graph.CommentEdge, error) {
	comments, err := c.redis.HMGet(ctx, bodiesKey(room), cursors...).Result()
	if err != nil {
		return nil, err
	}
	edges := make([]*graph.CommentEdge, len(cursors))
	for i, comment := range comments {
		encoded, _ := comment.(string)
		edges[i] = &graph.CommentEdge{Cursor: cursors[i]}
		if err := json.Unmarshal([]byte(encoded), &edges[i].Node); err != nil {
			return nil, err
		}
	}
	return edges, nil
}

func (c cache) users(ctx context.Context, ids []string) ([]*graph.User, []error) {
	names, err := c.redis.HMGet(ctx, namesKey, ids...).Result()
	if err != nil {
		return nil, []error{err}
	}
	users := make([]*graph.User, len(ids))
	for i, name := range names {
		if name, known := name.(string); known {
			users[i] = &graph.User{ID: ids[i], Name: name}
		}
	}
	return users, nil
}

// announce lists a stored message in its place and publishes it, in one round trip. A room also keeps its comment.
func (c cache) announce(ctx context.Context, place string, message *graph.Message, comment *graph.Comment) error {
	event, err := json.Marshal(message)
	if err != nil {
		return err
	}
	pipe := c.redis.Pipeline()
	if comment != nil {
		encoded, err := json.Marshal(comment)
		if err != nil {
			return err
		}
		pipe.HSet(ctx, bodiesKey(place), comment.ID, encoded)
	}
	pipe.ZAdd(ctx, timelineKey(place), redis.Z{Score: float64(time.Now().UnixMicro()), Member: message.ID})
	pipe.Publish(ctx, eventsChannel(place), event)
	_, err = pipe.Exec(ctx)
	return err
}

func (c cache) count(ctx context.Context, place string) (int, error) {
	count, err := c.redis.ZCard(ctx, timelineKey(place)).Result()
	return int(count), err
}
