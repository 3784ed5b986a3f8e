package feed

import (
	"context"

	"github.com/maypok86/otter/v2"

	"github.com/parley/parley/internal/domain"
)

const (
	// Replays start at multiples of replayLength, so that a crowd with nearby cursors asks for the same ones.
	replayLength    = 128
	maxReplayMemory = 32 << 20
)

// replayKey includes the feed's entrance, which moves whenever older results go out of date.
type replayKey struct {
	feed                    uint64
	from, through, entrance int64
}

func newReplayCache() *otter.Cache[replayKey, *segment] {
	return otter.Must(&otter.Options[replayKey, *segment]{
		MaximumWeight:    maxReplayMemory,
		Weigher:          func(_ replayKey, s *segment) uint32 { return uint32(min(s.size(), maxReplayMemory)) },
		ExpiryCalculator: otter.ExpiryWriting[replayKey, *segment](maxAge),
	})
}

// replay returns results for the next events after a number, as they are now.
func (l *Log) replay(f *feed, viewer domain.Viewer, after, entrance int64) (*segment, error) {
	if !f.private {
		from := after - after%replayLength
		name := replayKey{feed: f.id, from: from, through: min(from+replayLength, entrance), entrance: entrance}
		shared, err := f.feeds.replays.Get(f.ctx, name, otter.LoaderFunc[replayKey, *segment](func(context.Context, replayKey) (*segment, error) {
			return l.read(f, f.viewer, name.from, name.through)
		}))
		if err != nil || !shared.outdates && shared.through > after {
			return shared, err
		}
	}
	return l.read(f, viewer, after, min(after+replayLength, entrance))
}

func (l *Log) read(f *feed, viewer domain.Viewer, after, through int64) (*segment, error) {
	ctx, cancel := context.WithTimeout(f.ctx, f.feeds.timeout)
	defer cancel()
	span, err := l.Replay(ctx, l.Head.Stream, after, through)
	if err != nil {
		return nil, err
	}
	return l.render(f, viewer, span)
}
