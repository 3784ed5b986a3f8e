package audience

import (
	"bytes"
	"errors"
	"time"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
)

// Summary reads a result that stands for several messages, after a subscriber has had some. It returns how many, or false
// if it is no such result, and tells timed when each one that it shows was sent.
type Summary func(result []byte, had int, timed func(sent time.Time)) (messages int, ok bool, _ error)

var (
	roomSample = load.NewOperation(`subscription($room: ID!) { roomSample(roomId: $room, perSecond: 20) {
		skippedCount comments { id body createdAt author { id name } } deletedIds } }`)
	activity = load.NewOperation(`subscription($room: ID!) { activity(placeId: $room) { signals { kind count users { name } } } }`)

	errResult = errors.New("the result has errors")
)

// Sample follows a room's sample as a guest.
func Sample(room string) GraphQL {
	return GraphQL{Operation: roomSample, Variable: "room", Place: room, StartsNow: true}
}

// ReadSample is the Summary of a sample, in which every comment is either shown or counted as skipped.
func ReadSample(result []byte, _ int, timed func(time.Time)) (messages int, ok bool, _ error) {
	head, rest, ok := bytes.Cut(result, []byte(`"skippedCount":`))
	if bytes.Contains(head, []byte(`"errors"`)) {
		return 0, true, errResult
	}
	for messages, rest = chatter.CutNumber(rest); ; messages++ {
		_, marked, found := bytes.Cut(rest, []byte{chatter.Mark})
		if !found {
			return messages, ok, nil
		}
		var sentAt int
		_, rest = chatter.CutNumber(marked)
		sentAt, rest = chatter.CutNumber(rest)
		timed(time.UnixMicro(int64(sentAt)))
	}
}

// Activity follows a room's activity as a guest.
func Activity(room string) GraphQL {
	return GraphQL{Operation: activity, Variable: "room", Place: room, StartsNow: true}
}

// ReadSignals is the Summary of the activity that the publisher's signals make. It times each result by the oldest signal in it.
func (p *Publisher) ReadSignals(result []byte, had int, timed func(time.Time)) (signals int, ok bool, _ error) {
	head, rest, ok := bytes.Cut(result, []byte(`"count":`))
	if !ok {
		return 0, false, nil
	}
	signals, _ = chatter.CutNumber(rest)
	p.mu.Lock()
	defer p.mu.Unlock()
	if bytes.Contains(head, []byte(`"errors"`)) || had+signals > len(p.posts) {
		return 0, true, errors.New("the result has errors, or more signals than were sent")
	}
	timed(p.posts[had].sent)
	return signals, true, nil
}
