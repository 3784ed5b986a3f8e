package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
	"github.com/parley/parley/internal/timeline"
)

// Messages looks up what a client names. It returns those that the viewer may see, and their places.
func (s *Service) Messages(ctx context.Context, ids []domain.MessageID) (map[domain.MessageID]*domain.Message, map[domain.PlaceID]*domain.Place, error) {
	places, err := s.Places(ctx, domain.PlacesOf(ids))
	if err != nil {
		return nil, nil, err
	}
	messages, err := s.KnownMessages(ctx, ids)
	for _, id := range ids {
		message, place := messages[id], places[id.Place]
		if message == nil || place == nil || message.Held && !share.Viewer(ctx).Sees(message, place) {
			delete(messages, id)
			share.Volatile(ctx)
		}
	}
	return messages, places, err
}

// message returns what an ID names, or NOT_FOUND.
func (s *Service) message(ctx context.Context, id domain.GlobalID) (*domain.Message, error) {
	messages, _, err := s.Messages(ctx, []domain.MessageID{id.Message()})
	if err != nil {
		return nil, err
	}
	if message := messages[id.Message()]; message != nil && message.Kind.Type() == id.Type {
		return message, nil
	}
	return nil, errNoMessage
}

// KnownMessages checks no permission. It is for IDs that come from what the viewer has been shown,
// such as a reply's parent or an event's message, and never from a client.
func (s *Service) KnownMessages(ctx context.Context, ids []domain.MessageID) (map[domain.MessageID]*domain.Message, error) {
	return s.db.Messages(share.Covered(ctx), ids)
}

// Ancestors returns the nearest replies on the chain that leads to each of these.
func (s *Service) Ancestors(ctx context.Context, replies []domain.MessageID, limit int) (map[domain.MessageID][]*domain.Message, error) {
	return s.db.Ancestors(share.Covered(ctx), replies, limit)
}

// Participants returns the first authors in each root's conversation.
func (s *Service) Participants(ctx context.Context, roots []domain.MessageID, limit int) (map[domain.MessageID][]domain.UserID, error) {
	return s.db.Participants(share.Covered(ctx), roots, limit)
}

// Pages reads one window of several timelines, whose places must have come from Places.
func (s *Service) Pages(ctx context.Context, places map[domain.PlaceID]*domain.Place, timelines []domain.Timeline, w domain.Window) ([]domain.Page[*domain.Message], error) {
	requests := make([]timeline.Request, len(timelines))
	for i, t := range timelines {
		requests[i] = timeline.Request{Place: places[t.Place], Timeline: t, Window: w, Stream: t.Place.Stream()}
		if places[t.Place].Kind == domain.PlaceChat {
			requests[i].Stream = share.Viewer(ctx).ID.Stream()
		}
		if t.Kind == domain.MostLiked {
			share.Volatile(ctx)
		}
	}
	return s.timelines.Pages(share.Covered(ctx), requests)
}

// CountsBefore returns how many comments each room lists before an instant.
func (s *Service) CountsBefore(ctx context.Context, rooms []domain.PlaceID, instant domain.Time) (map[domain.PlaceID]int, error) {
	return s.db.CountsBefore(share.Covered(ctx), rooms, instant)
}

// Centre returns the position of a message that a page is to be centred on.
func (s *Service) Centre(ctx context.Context, list domain.Timeline, id domain.GlobalID) (domain.Position, error) {
	if id.Message().Place != list.Place {
		return domain.Position{}, errNotInList
	}
	messages, err := s.KnownMessages(ctx, []domain.MessageID{id.Message()})
	if err != nil {
		return domain.Position{}, err
	}
	if message := messages[id.Message()]; message != nil && message.Kind.Type() == id.Type && list.Admits(message) {
		return message.Position(), nil
	}
	return domain.Position{}, errNotInList
}

var errNotInList = domain.NotFound("message in this list")
