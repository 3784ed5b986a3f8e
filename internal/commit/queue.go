package commit

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/parley/parley/internal/batch"
	"github.com/parley/parley/internal/domain"
)

const (
	// maxLanes is small, since a commit is the cheaper for each write the more writes it has.
	maxLanes = 2
	// slowCommit is how long a commit keeps its lane. One that waits for a lock must not hold up other places.
	slowCommit        = 50 * time.Millisecond
	maxWaitingByPlace = 4096
	maxCommitSize     = 256
)

var errQueueFull = domain.Unavailable(errors.New("too many writes are waiting for one place"))

// company says which other writes one may share a commit with.
type company int

const (
	anyPlaces company = iota
	// ownPlace is for a write whose place another node has locked, and whose commit will wait for it.
	ownPlace
	// alone is for a write whose shared commit failed, to find the one that caused it.
	alone
)

// request is a Write on its way.
type request struct {
	Write
	ctx     context.Context
	company company
	// again is set by a commit that wants the write back in the queue.
	again bool

	done      chan struct{}
	announced <-chan struct{}
	result    Result
	err       error
}

// queue holds the writes that wait. A few lanes each take all that is waiting, for places that are in no
// other lane's commit. So the writes to one place keep their order, and wait here and not at its row's lock.
type queue struct {
	commit func([]*request)

	mu sync.Mutex
	// waiting has an entry for each place that is ready or in a commit.
	waiting   map[domain.PlaceID][]*request
	ready     []domain.PlaceID
	freeLanes int
}

func (q *queue) start(lanes int, commit func([]*request)) {
	q.commit, q.freeLanes, q.waiting = commit, lanes, map[domain.PlaceID][]*request{}
}

func (q *queue) push(r *request) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	waiting, known := q.waiting[r.Place]
	if len(waiting) >= maxWaitingByPlace {
		return errQueueFull
	}
	if q.waiting[r.Place] = append(waiting, r); !known {
		q.ready = append(q.ready, r.Place)
		q.dispatch()
	}
	return nil
}

// dispatch starts a commit in each free lane. It needs the lock.
func (q *queue) dispatch() {
	for q.freeLanes > 0 && len(q.ready) > 0 {
		if requests, places := q.take(); len(requests) > 0 {
			q.freeLanes--
			batch.Go(func() { q.run(requests, places) })
		}
	}
}

// take removes the writes of the next commit. It needs the lock.
func (q *queue) take() (requests []*request, places []domain.PlaceID) {
	for len(q.ready) > 0 && len(requests) < maxCommitSize {
		place := q.ready[0]
		// Their writers have left.
		waiting := slices.DeleteFunc(q.waiting[place], func(r *request) bool { return r.ctx.Err() != nil })
		if q.waiting[place] = waiting; len(waiting) == 0 {
			q.ready = q.ready[1:]
			delete(q.waiting, place)
			continue
		}
		isApart := waiting[0].company != anyPlaces
		if isApart && len(requests) > 0 {
			break
		}
		count := sharing(waiting[:min(len(waiting), maxCommitSize-len(requests))])
		requests, places = append(requests, waiting[:count]...), append(places, place)
		if q.ready, q.waiting[place] = q.ready[1:], waiting[count:]; isApart {
			break
		}
	}
	return requests, places
}

// sharing returns how many of a place's first writes can be in one commit.
func sharing(waiting []*request) int {
	if i := slices.IndexFunc(waiting, func(r *request) bool { return !r.Shareable || r.company == alone }); i >= 0 {
		return max(i, 1)
	}
	return len(waiting)
}

func (q *queue) run(requests []*request, places []domain.PlaceID) {
	slow := time.AfterFunc(slowCommit, func() { q.release(1, nil, nil) })
	q.commit(requests)
	var again []*request
	for _, r := range requests {
		if r.again {
			r.again, again = false, append(again, r)
		} else {
			close(r.done)
		}
	}
	if slow.Stop() {
		q.release(1, places, again)
	} else {
		q.release(0, places, again)
	}
}

// release frees lanes and places, and puts writes back at the front of their places' queues.
func (q *queue) release(lanes int, places []domain.PlaceID, again []*request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, r := range slices.Backward(again) {
		q.waiting[r.Place] = slices.Insert(q.waiting[r.Place], 0, r)
	}
	for _, place := range places {
		if len(q.waiting[place]) > 0 {
			q.ready = append(q.ready, place)
		} else {
			delete(q.waiting, place)
		}
	}
	q.freeLanes += lanes
	q.dispatch()
}
