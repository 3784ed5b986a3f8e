package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// Reply answers a post or another reply.
type Reply struct{ Item }

func AsReply(item Item) *Reply { return &Reply{item} }

func (r *Reply) Post(ctx context.Context) (*Post, error) { return r.siblings.places.post(ctx, r.Place) }

// related follows a relation that every reply has.
func (r *Reply) related(ctx context.Context, name string, follow func(*domain.Message) domain.MessageID) (Item, error) {
	s := r.siblings
	found, err := once(&s.memo, name, func() (map[domain.MessageID]Item, error) {
		return s.places.Messages(ctx, s.ids(isReply, follow))
	})
	return found[follow(r.Message)], err
}

// parent is the reply or the post that it answers.
func (r *Reply) parent(ctx context.Context) (Item, error) {
	return r.related(ctx, "parents", (*domain.Message).ParentID)
}

func (r *Reply) Conversation(ctx context.Context) (*Conversation, error) {
	root, err := r.related(ctx, "roots", (*domain.Message).RootID)
	return AsConversation(root), err
}

func (r *Reply) ReplyTo(ctx context.Context) (*Reply, error) {
	if r.IsRoot() {
		return nil, nil
	}
	parent, err := r.parent(ctx)
	return AsReply(parent), err
}

func (r *Reply) ReplyToUser(ctx context.Context) (*domain.User, error) {
	parent, err := r.parent(ctx)
	if err != nil {
		return nil, err
	}
	return parent.Author(ctx)
}

func (r *Reply) Ancestors(ctx context.Context, last int) ([]*Reply, error) {
	if err := domain.CheckCount("last", last, domain.MaxPageSize); err != nil {
		return nil, err
	}
	s := r.siblings
	chains, err := once(&s.memo, limited{"ancestors", last}, func() (map[domain.MessageID][]*Reply, error) {
		found, err := s.places.service.Ancestors(ctx, s.ids(isReply, ownID), last)
		ancestors := s.places.siblings(nil)
		chains := make(map[domain.MessageID][]*Reply, len(found))
		for id, chain := range found {
			ancestors.members = append(ancestors.members, chain...)
			chains[id] = mapped(chain, func(m *domain.Message) *Reply { return AsReply(ancestors.item(m)) })
		}
		return chains, err
	})
	return chains[r.MessageID], err
}
