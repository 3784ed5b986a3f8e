package cache

import (
	"context"
	"embed"
	"slices"

	"github.com/redis/go-redis/v9"
)

//go:embed lua/*.lua
var sources embed.FS

type script struct {
	name string
	*redis.Script
}

func loadScript(name string) script {
	source, err := sources.ReadFile("lua/" + name + ".lua")
	if err != nil {
		panic(err)
	}
	return script{name: name, Script: redis.NewScript(string(source))}
}

// invocation is one run of a script.
type invocation struct {
	keys []string
	args []any
}

// run sends all the invocations in one round trip, and returns their answers in order.
func (c *Cache) run(ctx context.Context, s script, invocations ...invocation) ([]*redis.Cmd, error) {
	if len(invocations) == 0 {
		return nil, nil
	}
	answers := make([]*redis.Cmd, len(invocations))
	send := func(ctx context.Context, eval func(context.Context, redis.Scripter, []string, ...any) *redis.Cmd) error {
		_, err := clientOf(c).Pipelined(ctx, func(pipe redis.Pipeliner) error {
			for i, one := range invocations {
				answers[i] = eval(ctx, pipe, one.keys, one.args...)
			}
			return nil
		})
		return err
	}
	return answers, c.call(ctx, s.name, func(ctx context.Context) error {
		// Script.Run cannot fall back inside a pipeline.
		if err := send(ctx, s.EvalSha); !redis.HasErrorPrefix(err, "NOSCRIPT") {
			return err
		}
		return send(ctx, s.Eval)
	})
}

// runInTurns is run for long invocations, of which Redis might not finish all within its patience.
func (c *Cache) runInTurns(ctx context.Context, s script, invocations []invocation) (answers []*redis.Cmd, _ error) {
	const perTurn = 8
	for turn := range slices.Chunk(invocations, perTurn) {
		some, err := c.run(ctx, s, turn...)
		if err != nil {
			return nil, err
		}
		answers = append(answers, some...)
	}
	return answers, nil
}
