package cache

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/parley/parley/internal/domain"
)

// Each node has a hash of the users who are connected to it, which expires unless the node keeps reporting.
// So a report costs as much as has changed, however many users the node holds.
var connectionsReport = loadScript("connections_report")

// ConnectionLease is how long a node's users count as connected after its last report.
const ConnectionLease = 15 * time.Second

var errReportLost = errors.New("redis has lost a report of connections")

// Connection says whether a user is connected to this node now.
type Connection struct {
	User   domain.UserID
	IsOpen bool
}

func nodesKey(epoch int64) string { return key(epoch, "nodes", 0) }

func connectionsKey(epoch int64, node string) string { return key(epoch, "connections:"+node, 0) }

// ReportConnections adds changes to this node's previous report, and returns the name of the new one. Without a
// previous one, the changes replace all that Redis has. After an error there is no name, so the next must have everyone.
func (c *Cache) ReportConnections(ctx context.Context, epoch int64, previous string, changes []Connection) (report string, _ error) {
	if !c.Up() {
		return "", ErrDown
	}
	keys := []string{nodesKey(epoch), connectionsKey(epoch, c.node)}
	var invocations []invocation
	for _, chunk := range chunksOrEmpty(changes) {
		// No name comes twice, so neither a stale replica nor a report that arrives late can pass for the last one.
		report = hex(domain.RandomID())
		args := []any{c.node, ConnectionLease.Seconds(), previous, report}
		for _, change := range chunk {
			args = append(args, hex(int64(change.User)), change.IsOpen)
		}
		invocations = append(invocations, invocation{keys: keys, args: args})
		previous = report
	}
	answers, err := c.runInTurns(ctx, connectionsReport, invocations)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(answers, func(answer *redis.Cmd) bool { return integer(answer.Val()) == 0 }) {
		return "", errReportLost
	}
	return report, nil
}

// ConnectedElsewhere returns those of the users who are connected to another node: none, while Redis is down.
func (c *Cache) ConnectedElsewhere(ctx context.Context, epoch int64, users []domain.UserID) map[domain.UserID]bool {
	connected := map[domain.UserID]bool{}
	if len(users) == 0 {
		return connected
	}
	nodes := c.otherNodes(ctx, epoch)
	if len(nodes) == 0 {
		return connected
	}
	for chunk := range slices.Chunk(users, usersPerCommand) {
		for _, answer := range c.askOfNodes(ctx, epoch, nodes, chunk) {
			for i, value := range answer.Val() {
				if value != nil {
					connected[chunk[i]] = true
				}
			}
		}
	}
	return connected
}

func (c *Cache) otherNodes(ctx context.Context, epoch int64) (nodes []string) {
	_ = c.call(ctx, "connections_read", func(ctx context.Context) (err error) { // A failure leaves none.
		nodes, err = clientOf(c).ZRange(ctx, nodesKey(epoch), 0, -1).Result()
		return err
	})
	return slices.DeleteFunc(nodes, func(node string) bool { return node == c.node })
}

// askOfNodes returns an answer for each node, which has a value for each user who is connected to it, and else nil.
func (c *Cache) askOfNodes(ctx context.Context, epoch int64, nodes []string, users []domain.UserID) (answers []*redis.SliceCmd) {
	fields := domain.Map(users, func(user domain.UserID) string { return hex(int64(user)) })
	_ = c.call(ctx, "connections_read", func(ctx context.Context) error { // A failure leaves the answers empty.
		pipe := clientOf(c).Pipeline()
		for _, node := range nodes {
			answers = append(answers, pipe.HMGet(ctx, connectionsKey(epoch, node), fields...))
		}
		_, err := pipe.Exec(ctx)
		return err
	})
	return answers
}
