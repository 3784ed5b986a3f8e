package table

import (
	"bytes"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/report"
)

const busyWritesPerSecond = 200

func (s *session) busy(ctx context.Context) error {
	r, err := s.startReading(ctx)
	if err != nil {
		return err
	}
	b := &busyRoom{reading: r}
	results, err := s.race(ctx, "The newest 20 comments, while Parley takes 200 writes a second", s.roundLength(),
		contender{name: "Parley", server: r.server, work: b.readAndWrite},
		clients("Bare net/http", r.bare, readers, r.reader(guest)))
	if err != nil {
		return err
	}
	s.compare("requests/s against bare net/http", sample.PerSecond, results[0], results[1], report.AtLeast(0.4))
	s.judgeRounds("writes/s kept up", s.measured(b.writeRates), report.AtLeast(0.99*busyWritesPerSecond))
	return nil
}

// busyRoom is read and written at once.
type busyRoom struct {
	reading
	freshness
	writeRates []float64
}

func (b *busyRoom) readAndWrite(ctx context.Context, length time.Duration) (reads load.Result, err error) {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		reads, err = load.Drive(ctx, b.server.Addr, load.Plan{Workers: readers, Duration: length}, b.freshReader)
		return err
	})
	group.Go(func() error {
		writes, err := load.Drive(ctx, b.server.Addr, load.Paced(busyWritesPerSecond, length), b.writer(b.acknowledge))
		b.writeRates = append(b.writeRates, float64(writes.Ops)/length.Seconds())
		return err
	})
	err = group.Wait()
	return reads, err
}

func (b *busyRoom) freshReader(conn *load.Conn) load.Op {
	return func(int) error {
		check := b.beginRead()
		answer, err := conn.Post("", b.request)
		if err != nil {
			return err
		}
		return check(answer)
	}
}

// freshness holds each page to the writes acknowledged before it was asked for. It goes by
// createdAt, which rises strictly within a room and sorts as text.
type freshness struct {
	newest  atomic.Pointer[[]byte]
	scanned atomic.Pointer[[]byte] // the last page whose text was checked
}

func (f *freshness) acknowledge(answer []byte) {
	written := bytes.Clone(firstTime(answer))
	for {
		known := f.newest.Load()
		if (known != nil && bytes.Compare(*known, written) >= 0) || f.newest.CompareAndSwap(known, &written) {
			return
		}
	}
}

// beginRead returns the check for a page that is about to be asked for.
func (f *freshness) beginRead() func(page []byte) error {
	acknowledged := f.newest.Load()
	return func(page []byte) error {
		if acknowledged != nil && bytes.Compare(firstTime(page), *acknowledged) < 0 {
			return fmt.Errorf("a stale answer, asked for after the comment of %s was acknowledged: %.400s", *acknowledged, page)
		}
		if last := f.scanned.Load(); last != nil && bytes.Equal(*last, page) {
			return nil
		}
		if err := expectCount(page, pageSize); err != nil {
			return err
		}
		f.scanned.Store(new(bytes.Clone(page)))
		return nil
	}
}

func firstTime(answer []byte) []byte {
	_, rest, _ := bytes.Cut(answer, []byte(`"createdAt":"`))
	instant, _, _ := bytes.Cut(rest, []byte(`"`))
	return instant
}

// expectCount is for messages that were written at once, and so are in no known order.
func expectCount(answer []byte, count int) error {
	numbers, err := chatter.Scan(make([]int, 0, count), answer)
	if err == nil && len(numbers) != count {
		err = fmt.Errorf("got %d messages, not %d: %.400s", len(numbers), count, answer)
	}
	return err
}
