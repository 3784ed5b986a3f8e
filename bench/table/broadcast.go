package table

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/baseline"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/rig"
	"github.com/parley/parley/internal/testclient"
)

// broadcaster is a server that delivers what is published to its subscribers.
type broadcaster struct {
	name   string
	server *rig.Server
	// open returns how to follow a place from now on, and how to publish to it. attend fills in the size and address.
	open func(context.Context) (audience.Config, *audience.Publisher, error)
}

// broadcast is a room with its audience in place.
type broadcast struct {
	audience  *audience.Audience
	publisher *audience.Publisher
}

// attend fills a new room, runs during, and then checks all that was delivered.
func (b broadcaster) attend(ctx context.Context, subscribers int, during func(broadcast) error) error {
	config, publisher, err := b.open(ctx)
	if err != nil {
		return err
	}
	config.Size, config.Addrs = subscribers, []string{b.server.Addr}
	listeners, err := audience.Join(ctx, config)
	if err != nil {
		return err
	}
	defer listeners.Close()
	live := broadcast{listeners, publisher}
	// Only a delivery proves that a subscription is running.
	if _, err := live.time(func() error { return publisher.Publish(ctx, load.Plan{Workers: 1, Count: 1}) }); err != nil {
		return err
	}
	if err := during(live); err != nil || config.Summary != nil {
		return err
	}
	return publisher.Check(listeners.Report().Order)
}

// time runs from the first message's sending to the last one's last delivery. An operation is a delivery.
func (b broadcast) time(publish func() error) (load.Result, error) {
	start := time.Now()
	if err := publish(); err != nil {
		return load.Result{}, err
	}
	err := b.audience.Await(b.publisher.Published())
	elapsed, latency := time.Since(start), b.audience.Report().Latency
	return load.Result{Ops: latency.Count(), Elapsed: elapsed, Latency: latency}, err
}

// contender has a new audience for each round, so that none is being pinged during another contender's.
func (b broadcaster) contender(subscribers int, publish func(context.Context, broadcast, time.Duration) error) contender {
	var live broadcast
	return contender{
		name:   b.name,
		server: b.server,
		around: func(ctx context.Context, round func() error) error {
			return b.attend(ctx, subscribers, func(joined broadcast) error {
				live = joined
				return round()
			})
		},
		work: func(ctx context.Context, length time.Duration) (load.Result, error) {
			return live.time(func() error { return publish(ctx, live, length) })
		},
	}
}

// startBroadcasters starts Parley, and then centrifuge with each tuning.
func (s *session) startBroadcasters(ctx context.Context, tunings ...string) ([]broadcaster, error) {
	parley, err := s.startParley(ctx)
	if err != nil {
		return nil, err
	}
	all := []broadcaster{{"Parley", parley, func(ctx context.Context) (audience.Config, *audience.Publisher, error) {
		room, err := parley.CreateRoom(ctx)
		return audience.Config{Protocol: audience.Everyone(room)}, parley.Publisher(room.Place), err
	}}}
	asEvent, err := copyEvent(ctx, parley)
	if err != nil {
		return nil, err
	}
	for _, tuning := range tunings {
		server, err := s.startBaseline("centrifuge", "--tuning", tuning)
		if err != nil {
			return nil, err
		}
		all = append(all, broadcaster{"centrifuge, " + tuning, server, func(context.Context) (audience.Config, *audience.Publisher, error) {
			config := audience.Config{Protocol: audience.Everyone(audience.Centrifuge{Channel: baseline.Channel})}
			return config, &audience.Publisher{Addr: server.Addr, Request: asEvent}, nil
		}})
	}
	return all, nil
}

// copyEvent returns a function that wraps text as one of Parley's real events, so that centrifuge delivers as many bytes.
func copyEvent(ctx context.Context, parley *rig.Server) (func(text string) []byte, error) {
	const placeholder = "the text goes here"
	ctx, cancel := context.WithTimeout(ctx, testclient.Patience)
	defer cancel()
	room, err := parley.CreateRoom(ctx)
	if err != nil {
		return nil, err
	}
	vars := testclient.Vars{"room": room.Place, "after": room.After, "body": placeholder}
	if _, err := parley.Ask(ctx, chatter.Token(chatter.Users-1), rig.AddCommentMutation, vars); err != nil {
		return nil, err
	}
	socket, err := parley.Client("").Dial(ctx)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	subscription, err := socket.Start(ctx, audience.Subscription, vars)
	if err != nil {
		return nil, err
	}
	event, err := subscription.Receive(ctx)
	before, after, found := strings.Cut(event.Data.Raw, placeholder)
	if err == nil && !found {
		err = fmt.Errorf("the event lacks its comment: %s", event.Body)
	}
	return func(text string) []byte { return []byte(before + text + after) }, err
}
