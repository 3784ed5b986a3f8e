package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// Likers returns the last users to like a post or a reply.
func (s *Messages) Likers(ctx context.Context, m *domain.Message, limit int) ([]*domain.User, error) {
	likers, err := s.likers.get(limit, func() (map[domain.MessageID][]*domain.User, error) {
		ids, err := s.Places.service.Likers(ctx, s.ids(isLikeable, ownID), limit)
		if err != nil {
			return nil, err
		}
		return profilesOf(ctx, s.Places.service, ids)
	})
	return likers[m.MessageID], err
}

func isLikeable(m *domain.Message) bool { return m.Kind <= domain.MessageReply && !m.IsDeleted }

// Reactions returns a message's, most used first.
func (s *Messages) Reactions(ctx context.Context, m *domain.Message) ([]domain.ReactionCount, error) {
	reactions, err := s.allReactions(ctx)
	return reactions[m.MessageID], err
}

func (s *Messages) allReactions(ctx context.Context) (map[domain.MessageID][]domain.ReactionCount, error) {
	return s.reactions.get(func() (map[domain.MessageID][]domain.ReactionCount, error) {
		return s.Places.service.ReactionCounts(ctx, s.ids(always, ownID))
	})
}

// Reactors returns the last users to give one of those reactions.
func (s *Messages) Reactors(ctx context.Context, kind domain.ReactionKind, limit int) ([]*domain.User, error) {
	reactors, err := s.reactors.get(limit, func() (map[domain.ReactionKind][]*domain.User, error) {
		readable, err := s.Places.Readable(ctx)
		if err != nil {
			return nil, err
		}
		reactions, _ := s.allReactions(ctx) // It has succeeded, or there would be no kind.
		var kinds []domain.ReactionKind
		// A report shows one direct message, and not who got it.
		for _, id := range s.ids(func(m *domain.Message) bool { return readable.Get(m.Place) != nil }, ownID) {
			for _, reaction := range reactions[id] {
				kinds = append(kinds, reaction.ReactionKind)
			}
		}
		ids, err := s.Places.service.Reactors(ctx, kinds, limit)
		if err != nil {
			return nil, err
		}
		return profilesOf(ctx, s.Places.service, ids)
	})
	return reactors[kind], err
}
