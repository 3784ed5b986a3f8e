package proxy

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/parley/parley/internal/testclient"
)

const roomEvents = `subscription ($room: ID!, $after: String) {
	roomEvents(roomId: $room, after: $after) { cursor ... on CommentAdded { edge { node { body } } } }
}`

const retryPause = 20 * time.Millisecond

// errFinal marks an ending after which a real client would not reconnect.
var errFinal = errors.New("the subscription ended for good")

// A transport runs roomEvents on one connection, until that ends.
type transport func(context.Context, testclient.Client, testclient.Vars, func(testclient.Response) error) error

// A viewer follows a room, resuming from its last cursor whenever its connection ends.
type viewer struct {
	room, cursor string

	mu     sync.Mutex
	bodies []string
}

func (v *viewer) follow(ctx context.Context, site testclient.Client, subscribe transport) error {
	for ctx.Err() == nil {
		err := subscribe(ctx, site, testclient.Vars{"room": v.room, "after": v.cursor}, v.record)
		if errors.Is(err, errFinal) {
			return err
		}
		time.Sleep(retryPause)
	}
	return nil
}

func (v *viewer) record(event testclient.Response) error {
	if err := event.Err(); err != nil {
		return fmt.Errorf("%w: %w", errFinal, err)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.cursor = event.Data.Get("roomEvents.cursor").String()
	v.bodies = append(v.bodies, event.Data.Get("roomEvents.edge.node.body").String())
	return nil
}

func (v *viewer) seen() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.bodies)
}

func overWebsocket(ctx context.Context, site testclient.Client, vars testclient.Vars, record func(testclient.Response) error) error {
	socket, err := site.Dial(ctx)
	if err != nil {
		return err
	}
	defer socket.Close()
	subscription, err := socket.Start(ctx, roomEvents, vars)
	for err == nil {
		var event testclient.Response
		if event, err = subscription.Receive(ctx); err == nil {
			err = record(event)
		}
	}
	if err == io.EOF { //nolint:errorlint // A bare EOF is `complete`; a wrapped one is a lost connection.
		return errFinal
	}
	return err
}

func overSSE(ctx context.Context, site testclient.Client, vars testclient.Vars, record func(testclient.Response) error) error {
	payload, err := json.Marshal(map[string]any{"query": roomEvents, "variables": vars})
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, site.URL+"/graphql", bytes.NewReader(payload))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "text/event-stream")
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	return readEvents(res.Body, record)
}

func readEvents(stream io.Reader, record func(testclient.Response) error) error {
	for lines := bufio.NewReader(stream); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return err
		}
		if bytes.HasPrefix(line, []byte("event: complete")) {
			return errFinal
		}
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			event, err := testclient.ParseResponse(data)
			if err != nil {
				return fmt.Errorf("%w: %w", errFinal, err)
			}
			if err := record(event); err != nil {
				return err
			}
		}
	}
}
