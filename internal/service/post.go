package service

import (
	"context"
	"slices"

	"github.com/parley/parley/internal/domain"
)

// CreatePost returns the post that has the key already, if there is one. With reopen, a deleted one is written anew.
func (s *Service) CreatePost(ctx context.Context, draft Draft, key *string, reopen bool) (*domain.Message, error) {
	input := []any{orEmpty(key)}
	if reopen {
		input = append(input, "reopen")
	}
	draftPost, c, err := s.prepare(ctx, domain.MessagePost, draft, input...)
	if err != nil {
		return nil, err
	}
	if reopen && key == nil {
		return nil, domain.Invalid("reopen", "needs a key")
	}
	if c.create, err = newPlace(c.by, domain.PlacePost, key); err != nil {
		return nil, err
	}
	c.place, c.reads = c.create.ID, []int64{0}
	c.apply = func(_ context.Context, u *unit) (outcome, error) {
		post := u.messages[0]
		if !u.created && (!reopen || !post.IsDeleted) {
			return outcomeOf(post), nil
		}
		if err := u.checkWriter(c.by); err != nil {
			return outcome{}, err
		}
		post.Author, post.Body, post.Mentions = draftPost.Author, draftPost.Body, draftPost.Mentions
		if !u.created {
			u.reopen(post)
		}
		u.remindOf(post)
		return outcomeOf(post), nil
	}
	return s.writeMessage(ctx, c)
}

func (u *unit) reopen(post *domain.Message) {
	post.IsDeleted, post.EditedAt = false, u.now
	u.place.Deleted, u.place.Unlisted, u.place.Owner = false, false, post.Author
	u.update(post)
	u.emit(domain.Event{Kind: domain.EventMessageUpdated, Messages: []int64{post.Number}})
}

// ReplyTarget says what a reply answers.
type ReplyTarget struct {
	Post domain.PlaceID
	// PostKey is set if the post was named by its key, which may then create it.
	PostKey *string
	// ReplyTo is nil for an answer to the post itself.
	ReplyTo *domain.MessageID
}

// AddReply answers a post, or a reply under it.
func (s *Service) AddReply(ctx context.Context, draft Draft, target ReplyTarget) (*domain.Message, error) {
	parentID := domain.MessageID{Place: target.Post}
	if target.ReplyTo != nil {
		parentID = *target.ReplyTo
	}
	draftReply, c, err := s.prepare(ctx, domain.MessageReply, draft, parentID)
	if err != nil {
		return nil, err
	}
	if parentID.Place != target.Post {
		return nil, domain.Invalid("replyToId", "is a reply to another post")
	}
	c.place, c.missing = target.Post, domain.NotFound("post")
	if key := target.PostKey; key != nil && slices.ContainsFunc(s.config.PostKeyPrefixes, func(prefix string) bool { return domain.UnderPrefix(*key, prefix) }) {
		c.create = &domain.Place{ID: target.Post, Kind: domain.PlacePost, Key: key, Unlisted: true}
	}
	if target.ReplyTo != nil {
		c.reads = []int64{parentID.Number}
	}
	c.apply = func(_ context.Context, u *unit) (outcome, error) {
		reply := draftReply
		if target.ReplyTo != nil {
			parent := u.messages[parentID.Number]
			if parent == nil || !parent.Listed() {
				return outcome{}, domain.NotFound("reply")
			}
			reply.ReplyTo, reply.Root = parent.Number, parent.Root
		} else if u.place.Deleted {
			return outcome{}, c.missing
		}
		return u.add(c.by, reply)
	}
	return s.writeMessage(ctx, c)
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
