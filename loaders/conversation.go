package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// Conversation is a direct reply to a post, with all that descends from it.
type Conversation struct{ root Item }

func AsConversation(root Item) *Conversation { return &Conversation{root} }

// Edge returns the conversation's edge in its post, in time order.
func (c *Conversation) Edge() *ConversationEdge {
	return &ConversationEdge{Node: c, cursors: domain.Timeline{Kind: domain.Conversations, Place: c.root.Place}.Cursors(), position: c.root.Position()}
}

// List returns its timeline of kind Conversation or Descendants.
func (c *Conversation) List(kind domain.TimelineKind) List {
	s := c.root.siblings
	of := func(root domain.MessageID) domain.Timeline {
		return domain.Timeline{Kind: kind, Place: root.Place, Root: root.Number}
	}
	return List{
		Timeline: of(c.root.MessageID), places: s.places, memo: &s.memo,
		siblings: func(map[domain.PlaceID]*domain.Place) []domain.Timeline { return mapped(s.roots(), of) },
	}
}

func (s *messages) roots() []domain.MessageID { return s.ids((*domain.Message).IsRoot, ownID) }

func (c *Conversation) GlobalID() string { return c.root.As(domain.TypeConversation) }

func (c *Conversation) Root() *Reply { return AsReply(c.root) }

func (c *Conversation) Post(ctx context.Context) (*Post, error) { return c.Root().Post(ctx) }

func (c *Conversation) Participants(ctx context.Context, first int) ([]*domain.User, error) {
	if err := domain.CheckCount("first", first, domain.MaxPageSize); err != nil {
		return nil, err
	}
	s := c.root.siblings
	// Two sizes serve every count, so that aliases cannot multiply the work.
	size := domain.DefaultPageSize
	if first > size {
		size = domain.MaxPageSize
	}
	participants, err := once(&s.memo, limited{"participants", size}, func() (map[domain.MessageID][]*domain.User, error) {
		return s.participants(ctx, size)
	})
	users := participants[c.root.MessageID]
	return users[:min(first, len(users))], err
}

func (s *messages) participants(ctx context.Context, first int) (map[domain.MessageID][]*domain.User, error) {
	authors, err := s.places.service.Participants(ctx, s.roots(), first)
	if err != nil {
		return nil, err
	}
	var everyone []domain.UserID
	for _, ids := range authors {
		everyone = append(everyone, ids...)
	}
	users, err := s.places.service.Users(ctx, everyone)
	participants := make(map[domain.MessageID][]*domain.User, len(authors))
	for root, ids := range authors {
		participants[root] = presentAmong(users, ids)
	}
	return participants, err
}

func (c *Conversation) Transcript(ctx context.Context, first int, timeZone string, locale domain.Locale) ([]string, error) {
	post, err := c.Post(ctx)
	if err != nil {
		return nil, err
	}
	return transcribe(ctx, post, c.List(domain.Conversation), first, timeZone, locale)
}
