package feed

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/parley/parley/internal/domain"
)

// Feeds is a node's running feeds.
type Feeds struct {
	// timeout bounds the execution of one span of events.
	timeout time.Duration
	replays *otter.Cache[replayKey, *segment]

	mu     sync.Mutex
	shared map[key]*feed
	opened uint64
}

type key struct {
	stream    domain.Stream
	epoch     int64
	operation string
}

// New returns Feeds that must be closed.
func New(timeout time.Duration) *Feeds {
	return &Feeds{timeout: timeout, replays: newReplayCache(), shared: map[key]*feed{}}
}

// Close frees what the feeds share. Each feed ends with its last subscriber.
func (fs *Feeds) Close() { fs.replays.StopAllGoroutines() }

// Join subscribes to what an opening offered. From then on wake, which must not block, is called
// whenever Take may have something new.
func (fs *Feeds) Join(ctx context.Context, opening *Opening, operation Operation, wake func()) (*Subscription, error) {
	if opening.source == nil {
		return nil, errors.New("the subscription's resolver offered no source")
	}
	f := fs.acquire(opening, operation)
	s := &Subscription{feed: f, viewer: opening.viewer, wake: wake}
	log, isLog := opening.source.(*Log)
	if isLog && log.After < log.Head.Head {
		// What the feed has kept is fit to replay only once it has seen every deletion up to now.
		if err := f.await(ctx, log.Head.Head); err != nil {
			fs.release(f)
			return nil, err
		}
	}
	f.attach(s, log)
	return s, nil
}

func (fs *Feeds) acquire(opening *Opening, operation Operation) *feed {
	name, start := key{operation: operation.Key()}, &segment{}
	if log, isLog := opening.source.(*Log); isLog {
		name.stream, name.epoch, start.through = log.Head.Stream, log.Head.Epoch, log.Head.Head
	}
	private := opening.scope.Personal()
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.shared[name]
	if f == nil || private {
		fs.opened++
		f = newFeed(fs, opening.source, operation, start)
		f.id, f.key, f.private = fs.opened, name, private
		if private {
			f.viewer = opening.viewer
		} else {
			fs.shared[name] = f
		}
		go f.run()
	}
	f.holders++
	return f
}

func (fs *Feeds) release(f *feed) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f.holders--; f.holders == 0 {
		f.stop()
		fs.forget(f)
	}
}

// forget needs the lock.
func (fs *Feeds) forget(f *feed) {
	if fs.shared[f.key] == f {
		delete(fs.shared, f.key)
	}
}
