package loaders

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
)

// Message is a *Post, a *Reply, a *Comment or a *DirectMessage.
type Message interface {
	Node
	item() Item
}

// Item is a message of any kind among its siblings. It has the fields that the kinds have in common.
type Item struct {
	*domain.Message
	siblings *messages
}

// messages is a set of siblings.
type messages struct {
	memo
	places  *Places
	members []*domain.Message
}

// Item makes an object of a message that a mutation returned.
func (l Loaders) Item(message *domain.Message) Item {
	return l.Places(message.Place).siblings([]*domain.Message{message}).item(message)
}

func (s *Places) siblings(members []*domain.Message) *messages {
	return &messages{places: s, members: members}
}

func (s *messages) item(message *domain.Message) Item { return Item{Message: message, siblings: s} }

// Messages loads messages of these places that the viewer is known to be allowed to see.
func (s *Places) Messages(ctx context.Context, ids []domain.MessageID) (map[domain.MessageID]Item, error) {
	distinct := make(map[domain.MessageID]bool, len(ids))
	for _, id := range ids {
		distinct[id] = true
	}
	found, err := s.service.KnownMessages(ctx, slices.Collect(maps.Keys(distinct)))
	return s.items(found), err
}

func (s *Places) items(found map[domain.MessageID]*domain.Message) map[domain.MessageID]Item {
	siblings := s.siblings(slices.Collect(maps.Values(found)))
	items := make(map[domain.MessageID]Item, len(found))
	for id, message := range found {
		items[id] = siblings.item(message)
	}
	return items
}

// ids returns the keys of the members that have a relation, through the function that follows it.
// Each comes once, or a join on them would repeat its rows.
func (s *messages) ids(has func(*domain.Message) bool, follow func(*domain.Message) domain.MessageID) (ids []domain.MessageID) {
	seen := make(map[domain.MessageID]bool, len(s.members))
	for _, member := range s.members {
		if id := follow(member); has(member) && !seen[id] {
			ids, seen[id] = append(ids, id), true
		}
	}
	return ids
}

func always(*domain.Message) bool              { return true }
func isReply(m *domain.Message) bool           { return m.Kind == domain.MessageReply }
func ownID(m *domain.Message) domain.MessageID { return m.MessageID }

func (s *messages) users(ctx context.Context) (map[domain.UserID]*domain.User, error) {
	return once(&s.memo, "users", func() (map[domain.UserID]*domain.User, error) {
		ids := make([]domain.UserID, 0, len(s.members))
		for _, member := range s.members {
			ids = append(append(ids, member.VisibleAuthor()), member.Mentions...)
		}
		return s.places.service.Users(ctx, ids)
	})
}

// AsMessage returns the object for the item's kind.
func AsMessage(item Item) Message {
	switch item.Kind {
	case domain.MessagePost:
		return AsPost(item)
	case domain.MessageReply:
		return AsReply(item)
	case domain.MessageComment:
		return AsComment(item)
	default:
		return AsDirectMessage(item)
	}
}

// EdgeOf returns the item's edge among its place's messages, listed or not.
func EdgeOf[T any](item Item, as func(Item) T) *Edge[T] {
	return &Edge[T]{Node: as(item), cursors: domain.Timeline{Place: item.Place}.Cursors(), position: item.Position()}
}

func (m Item) item() Item { return m }

func (m Item) in() place { return place{id: m.Place, places: m.siblings.places} }

func (m Item) IsHeld() bool { return m.Held && !m.IsDeleted }

func (m Item) Author(ctx context.Context) (*domain.User, error) {
	users, err := m.siblings.users(ctx)
	return present(users[m.VisibleAuthor()]), err
}

func (m Item) Mentions(ctx context.Context) ([]*domain.User, error) {
	users, err := m.siblings.users(ctx)
	return presentAmong(users, m.Message.Mentions), err
}

func (m Item) LikeCount(ctx context.Context) (int, error) {
	s := m.siblings
	counts, err := once(&s.memo, "likeCounts", func() (map[domain.MessageID]int, error) {
		return s.places.service.LikeCounts(ctx, s.ids(always, ownID))
	})
	return counts[m.MessageID], err
}

func (m Item) ViewerHasLiked(ctx context.Context) (bool, error) {
	s := m.siblings
	liked, err := once(&s.memo, "liked", func() (map[domain.MessageID]bool, error) {
		return s.places.service.Liked(ctx, s.ids(always, ownID))
	})
	return liked[m.MessageID], err
}
