package service

import (
	"context"
	"slices"

	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
)

var errNoPost = domain.NotFound("post")

// CreatePost is for signed-in users, and with a key for admins. It returns the post that has the key already,
// if there is one. With reopen, a deleted one is written anew.
func (s *Service) CreatePost(ctx context.Context, draft Draft, key *string, reopen bool) (*domain.Message, error) {
	input := []any{or(key, "")}
	if reopen {
		input = append(input, "reopen")
	}
	message, w, err := s.prepare(ctx, domain.MessagePost, draft, input...)
	if err != nil {
		return nil, err
	}
	if reopen && key == nil {
		return nil, domain.Invalid("reopen", "needs a key")
	}
	if w.Create, err = newPlace(w.Actor.Viewer, domain.PlacePost, key); err != nil {
		return nil, err
	}
	w.Place, w.Reads = w.Create.ID, []int64{0}
	w.Apply = func(_ context.Context, place *commit.Place) (commit.Result, error) {
		if post := place.Message(0); !place.IsNew && (!reopen || !post.IsDeleted) {
			return commit.ResultOf(post), nil
		}
		if err := checkWriter(w.Actor.Viewer, place); err != nil {
			return commit.Result{}, err
		}
		return commit.ResultOf(place.WritePost(message)), nil
	}
	return s.submitMessage(ctx, w)
}

// ReplyTarget says what a reply answers.
type ReplyTarget struct {
	Post domain.PlaceID
	// PostKey is set if the post was named by its key, which may then create it.
	PostKey *string
	// ReplyTo is nil for an answer to the post itself.
	ReplyTo *domain.MessageID
}

// AddReply is for signed-in users. It answers a post, or a reply under it.
func (s *Service) AddReply(ctx context.Context, draft Draft, target ReplyTarget) (*domain.Message, error) {
	parent := or(target.ReplyTo, domain.MessageID{Place: target.Post})
	reply, w, err := s.prepare(ctx, domain.MessageReply, draft, parent)
	if err != nil {
		return nil, err
	}
	if parent.Place != target.Post {
		return nil, domain.Invalid("replyToId", "is a reply to another post")
	}
	w.Place, w.Missing, reply.ReplyTo = target.Post, errNoPost, parent.Number
	if key := target.PostKey; key != nil && slices.ContainsFunc(s.config.PostKeyPrefixes, func(prefix string) bool { return domain.UnderPrefix(*key, prefix) }) {
		w.Create = &domain.Place{ID: target.Post, Kind: domain.PlacePost, Key: key, Unlisted: true}
	}
	if target.ReplyTo != nil {
		w.Reads = []int64{parent.Number}
	}
	w.Apply = func(ctx context.Context, place *commit.Place) (commit.Result, error) {
		switch answered := place.Message(parent.Number); {
		case target.ReplyTo == nil && place.Deleted:
			return commit.Result{}, errNoPost
		case target.ReplyTo != nil && (answered == nil || !answered.Listed()):
			return commit.Result{}, domain.NotFound("reply")
		}
		return s.add(ctx, place, w.Actor.Viewer, reply)
	}
	return s.submitMessage(ctx, w)
}
