package audience

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
)

// Subscription is what every viewer of a Parley room asks for.
const Subscription = `subscription($room: ID!, $after: String) { roomEvents(roomId: $room, after: $after) {
	cursor ... on CommentAdded { edge { node { id body createdAt author { id name } } } } } }`

// Protocol is the part of a client that differs between servers: all but the deliveries.
type Protocol interface {
	subprotocols() []string
	hello() []byte
	// answer reacts to a message that is not a delivery. The cursor is the last one delivered, if any.
	answer(message, cursor []byte) (replies [][]byte, subscribed bool, err error)
}

// Everyone gives all subscribers the same protocol.
func Everyone(protocol Protocol) func(int) Protocol {
	return func(int) Protocol { return protocol }
}

// GraphQL follows a room or a post over graphql-transport-ws, from an event cursor.
type GraphQL struct {
	// Operation takes the cursor as $after, and the place as the variable that Variable names.
	Operation      load.Operation
	Variable       string
	Place, After   string
	Token          string // empty for a guest
	WantsReminders bool
	// StartsNow is for a subscription without a cursor. The answer to a query that follows it shows that it runs.
	StartsNow bool
}

var (
	roomEvents = load.NewOperation(Subscription)
	anyQuery   = load.NewOperation(`{ __typename }`)
	reminders  = load.NewOperation(`subscription { reminders { id kind count description } }`)
)

// Room follows a room as a guest.
func Room(id, after string) GraphQL {
	return GraphQL{Operation: roomEvents, Variable: "room", Place: id, After: after}
}

// As signs the subscriber in.
func (g GraphQL) As(user int) GraphQL {
	g.Token = chatter.SignIn(user)
	return g
}

// WithReminders also subscribes to the user's reminders, on the same socket.
func (g GraphQL) WithReminders() GraphQL {
	g.WantsReminders = true
	return g
}

func (GraphQL) subprotocols() []string { return []string{"graphql-transport-ws"} }

func (g GraphQL) hello() []byte {
	if g.Token == "" {
		return []byte(`{"type":"connection_init"}`)
	}
	return fmt.Appendf(nil, `{"type":"connection_init","payload":{"Authorization":"Bearer %s"}}`, g.Token)
}

func (g GraphQL) answer(message, cursor []byte) (replies [][]byte, subscribed bool, err error) {
	const subscribe = `{"type":"subscribe","id":"%d","payload":%s}`
	switch gjson.GetBytes(message, "type").Str {
	case "ping":
		return [][]byte{[]byte(`{"type":"pong"}`)}, false, nil
	case "connection_ack":
		if len(cursor) > 0 {
			g.After = string(cursor)
		}
		replies = append(replies, fmt.Appendf(nil, subscribe, 1, g.Operation.With(g.Variable, g.Place, "after", g.After)))
		if g.WantsReminders {
			replies = append(replies, fmt.Appendf(nil, subscribe, 2, reminders.With()))
		}
		if g.StartsNow {
			replies = append(replies, fmt.Appendf(nil, subscribe, 3, anyQuery.With()))
		}
		return replies, !g.WantsReminders && !g.StartsNow, nil
	case "complete":
		if gjson.GetBytes(message, "id").Str == "3" {
			return nil, true, nil
		}
	case "next":
		// Reminders start with the present counts, which shows that the subscription runs.
		if gjson.GetBytes(message, "payload.data.reminders.0.count").Exists() {
			return nil, true, nil
		}
		if gjson.GetBytes(message, "payload.data.__typename").Exists() {
			return nil, false, nil
		}
	}
	err = fmt.Errorf("unexpected message %.400s", message)
	// An overloaded node asks for another try, which the client helper also makes.
	if gjson.GetBytes(message, "payload.0.extensions.code").Str == "UNAVAILABLE" {
		err = lost(err)
	}
	return nil, false, err
}

// Centrifuge follows a channel over centrifuge's JSON protocol.
type Centrifuge struct{ Channel string }

func (Centrifuge) subprotocols() []string { return nil }

func (Centrifuge) hello() []byte { return []byte(`{"id":1,"connect":{}}`) }

func (c Centrifuge) answer(message, _ []byte) (replies [][]byte, subscribed bool, err error) {
	const pingAndPong = "{}"
	switch {
	case string(message) == pingAndPong:
		return [][]byte{[]byte(pingAndPong)}, false, nil
	case gjson.GetBytes(message, "connect").Exists():
		return [][]byte{fmt.Appendf(nil, `{"id":2,"subscribe":{"channel":%q}}`, c.Channel)}, false, nil
	case gjson.GetBytes(message, "subscribe").Exists():
		return nil, true, nil
	default:
		return nil, false, fmt.Errorf("unexpected message %.400s", message)
	}
}
