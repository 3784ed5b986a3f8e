package live

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/stream"
)

// Activity is a fanout.Ticker of a place's signals and recounts.
type Activity struct {
	watcher *stream.Watcher
	// room is set for one, to learn of its deletion.
	room *follower
}

// NewActivity starts now.
func NewActivity(hub *stream.Hub, place *domain.Place, wake func()) *Activity {
	a := &Activity{watcher: hub.Watch(place.ID, wake)}
	if place.Kind == domain.PlaceRoom {
		a.room = follow(hub, domain.EventCursor{Stream: place.ID.Stream(), Version: place.Version}, wake)
	}
	return a
}

// Next implements fanout.Ticker.
func (a *Activity) Next(ctx context.Context) ([]domain.Event, error) {
	if a.room != nil {
		if _, err := a.room.read(ctx, func(domain.Event) bool { return true }); err != nil {
			return nil, err
		}
	}
	if activity := a.watcher.Take(); activity != nil {
		return []domain.Event{{Activity: activity}}, nil
	}
	return nil, nil
}

// Close implements fanout.Ticker.
func (a *Activity) Close() {
	if a.watcher.Close(); a.room != nil {
		a.room.listener.Close()
	}
}
