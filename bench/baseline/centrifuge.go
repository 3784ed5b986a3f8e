package baseline

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/centrifugal/centrifuge"

	"github.com/parley/parley/bench/rig"
)

// Channel is the one channel of the Centrifuge baseline.
const Channel = "room"

// Centrifuge is Centrifugo's engine with its in-memory broker. It publishes
// the body of any POST, with no sign-in, validation, storage or history.
type Centrifuge struct {
	rig.Listener
	// Tuned merges a connection's writes. Lean adds the options that save memory on idle connections.
	Tuning string `enum:"default,tuned,lean" default:"default"`
}

// Run serves until the process is killed.
func (c *Centrifuge) Run() error {
	node, err := centrifuge.New(centrifuge.Config{})
	if err != nil {
		return err
	}
	// A subscriber is answered just before it starts to receive, so a publisher waits for those who are joining.
	var joining sync.RWMutex
	node.OnConnecting(c.admit)
	node.OnConnect(func(client *centrifuge.Client) {
		client.OnSubscribe(func(_ centrifuge.SubscribeEvent, done centrifuge.SubscribeCallback) {
			joining.Lock()
			defer joining.Unlock()
			done(centrifuge.SubscribeReply{}, nil)
		})
	})
	if err := node.Run(); err != nil {
		return err
	}
	http.Handle("GET /graphql", centrifuge.NewWebsocketHandler(node, c.sockets()))
	http.HandleFunc("POST /graphql", func(w http.ResponseWriter, r *http.Request) {
		joining.RLock()
		defer joining.RUnlock()
		data, err := io.ReadAll(r.Body)
		if err == nil {
			_, err = node.Publish(Channel, data)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	return c.Serve()
}

func (c *Centrifuge) admit(context.Context, centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
	reply := centrifuge.ConnectReply{Credentials: &centrifuge.Credentials{}}
	if c.Tuning != "default" {
		reply.WriteDelay, reply.WriteWithTimer, reply.MaxMessagesInFrame = 100*time.Millisecond, true, -1
		reply.ReplyWithoutQueue = true // or each step of joining would wait out the delay
	}
	return reply, nil
}

func (c *Centrifuge) sockets() centrifuge.WebsocketConfig {
	if c.Tuning != "lean" {
		return centrifuge.WebsocketConfig{}
	}
	return centrifuge.WebsocketConfig{ReadBufferSize: 512, UseWriteBufferPool: true, ProcessCommandsOffReadLoop: true}
}
