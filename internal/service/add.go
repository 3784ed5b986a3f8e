package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
)

// Draft is a message as its author sends it.
type Draft struct {
	Body           string
	Mentions       []domain.UserID
	IdempotencyKey *string
}

// prepare checks a draft, and returns its message and the start of the write that adds it.
// Whatever else the write was given goes in input, to tell a retry from a different write.
func (s *Service) prepare(ctx context.Context, kind domain.MessageKind, draft Draft, input ...any) (message domain.Message, w commit.Write, _ error) {
	viewer, err := access.SignedIn(ctx)
	if err != nil {
		return message, w, err
	}
	message = domain.Message{Kind: kind, Author: viewer.ID, Body: draft.Body}
	if err := domain.CheckBody(kind, draft.Body); err != nil {
		return message, w, err
	}
	if message.Mentions, err = s.checkMentions(ctx, draft.Mentions); err != nil {
		return message, w, err
	}
	w = commit.Write{Actor: viewer.Actor(), Shareable: kind != domain.MessagePost}
	w.Receipt, err = newReceipt(viewer.ID, draft.IdempotencyKey, string(kind.Type()), draft.Body, fmt.Sprint(message.Mentions, input))
	return message, w, err
}

func (s *Service) checkMentions(ctx context.Context, given []domain.UserID) (mentions domain.UserIDs, err error) {
	if len(given) > domain.MaxMentions {
		return nil, domain.Invalid("mentionIds", "names more than %d users", domain.MaxMentions)
	}
	users, err := s.Users(ctx, given)
	if err != nil {
		return nil, err
	}
	for _, user := range given {
		if users[user] == nil {
			return nil, domain.Invalid("mentionIds", "names a user who does not exist")
		}
		if !slices.Contains(mentions, user) {
			mentions = append(mentions, user)
		}
	}
	return mentions, nil
}

// add applies the rules for a new reply, comment or direct message.
func (s *Service) add(ctx context.Context, place *commit.Place, author domain.Viewer, message domain.Message) (commit.Result, error) {
	if place.Kind.MessageKind() != message.Kind {
		return commit.Result{}, domain.NotFound(string(domain.PlaceKind(message.Kind).Type()))
	}
	if err := checkWriter(author, place); err != nil {
		return commit.Result{}, err
	}
	if access.IsScreened(author, place.Place) {
		if next := place.NextWriteBy(author.ID); place.SlowModeSeconds > 0 && next > place.Now {
			return commit.Result{}, domain.RateLimited("slow mode is on", next.Sub(place.Now))
		}
		words, err := s.wordFilter(ctx, place)
		if err != nil {
			return commit.Result{}, err
		}
		message.Held = place.RequiresApproval || words.Matches(message.Body)
	}
	return commit.ResultOf(place.Add(message)), nil
}
