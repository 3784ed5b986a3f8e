package audience

import (
	"fmt"

	"github.com/tidwall/gjson"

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
	answer(message, cursor []byte) (reply []byte, subscribed bool, err error)
}

// Parley follows a room over graphql-transport-ws, from an event cursor.
type Parley struct{ Room, After string }

var subscription = load.NewOperation(Subscription)

func (Parley) subprotocols() []string { return []string{"graphql-transport-ws"} }

func (Parley) hello() []byte { return []byte(`{"type":"connection_init"}`) }

func (p Parley) answer(message, cursor []byte) (reply []byte, subscribed bool, err error) {
	switch gjson.GetBytes(message, "type").Str {
	case "ping":
		return []byte(`{"type":"pong"}`), false, nil
	case "connection_ack":
		if len(cursor) > 0 {
			p.After = string(cursor)
		}
		payload := subscription.With("room", p.Room, "after", p.After)
		return fmt.Appendf(nil, `{"type":"subscribe","id":"1","payload":%s}`, payload), true, nil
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

func (c Centrifuge) answer(message, _ []byte) (reply []byte, subscribed bool, err error) {
	const pingAndPong = "{}"
	switch {
	case string(message) == pingAndPong:
		return []byte(pingAndPong), false, nil
	case gjson.GetBytes(message, "connect").Exists():
		return fmt.Appendf(nil, `{"id":2,"subscribe":{"channel":%q}}`, c.Channel), false, nil
	case gjson.GetBytes(message, "subscribe").Exists():
		return nil, true, nil
	default:
		return nil, false, fmt.Errorf("unexpected message %.400s", message)
	}
}
