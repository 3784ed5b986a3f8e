package cache

import (
	"context"
	"encoding/json"
	"time"

	"github.com/parley/parley/internal/domain"
)

// A cached place is a ZSET and a hash. The ZSET holds all of the place's lists, from one floor position
// on. Its members are a list's name, a time and a number, in fixed width, so that rank is list order.
// The hash holds the bodies by number, the head that they show, and the lists' lengths.
const (
	timelineTTL = 5 * time.Minute
	// refreshTTL is how long others leave a refresh to a reader who may have crashed.
	refreshTTL = 3 * time.Second
)

var timelineWrite = loadScript("timeline_write")

// Change brings a cached place to the state of Place. Messages are all that changed since the head From.
type Change struct {
	Place    *domain.Place
	From     int64
	Messages []*domain.Message
	// Floor makes the change a fill: Messages are then everything listed from that position on.
	Floor *domain.Position
}

// Apply makes each change, or none of it, and keeps about window messages of each place.
// It reports whether some cache was too far behind to take its change.
func (c *Cache) Apply(ctx context.Context, window int, changes ...Change) (behind bool, err error) {
	if !c.Up() {
		return false, ErrDown
	}
	invocations := make([]invocation, len(changes))
	for i, change := range changes {
		if invocations[i], err = change.invocation(window); err != nil {
			return false, err
		}
	}
	answers, err := c.run(ctx, timelineWrite, invocations...)
	if err != nil {
		return false, err
	}
	for _, answer := range answers {
		behind = behind || answer.Val() == int64(0)
	}
	return behind, nil
}

func (change Change) invocation(window int) (invocation, error) {
	place, floor := change.Place, ""
	if change.Floor != nil {
		floor = member(*change.Floor)
	}
	args := []any{change.From, place.Head, floor, place.MessageCount, place.ConversationCount, window, timelineTTL.Milliseconds()}
	for _, message := range change.Messages {
		if message.Kind == domain.MessagePost || message.Held {
			continue
		}
		body, err := json.Marshal(message)
		if err != nil {
			return invocation{}, err
		}
		args = append(args, member(message.Position()), listsOf(message), hex(message.Root)+string(body))
	}
	return invocation{keys: timelineKeys(place.Epoch, place.ID), args: args}, nil
}

func decodeBody(body any) (*domain.Message, error) {
	const rootWidth = 16
	text, _ := body.(string)
	message := new(domain.Message)
	return message, json.Unmarshal([]byte(text[min(rootWidth, len(text)):]), message)
}

// The names of a place's lists. A conversation's is followed by its root.
const (
	allMessagesList   = "a"
	conversationsList = "r"
	conversationList  = "c"
)

func listsOf(message *domain.Message) (lists string) {
	if message.Listed() {
		lists += allMessagesList
	}
	if message.ThreadSize > 0 {
		lists += conversationsList
	}
	return lists
}

func member(p domain.Position) string { return hex(p.Major) + hex(p.Minor) }

func timelineKeys(epoch int64, place domain.PlaceID) []string {
	return []string{key(epoch, "order", int64(place)), key(epoch, "bodies", int64(place)), key(epoch, "refresh", int64(place))}
}
