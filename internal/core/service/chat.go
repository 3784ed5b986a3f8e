package service

import (
	"context"

	"github.com/parley/parley/internal/core/commit"
	"github.com/parley/parley/internal/domain"
)

var errBlocked = domain.Forbidden(domain.ReasonBlocked, "this user does not take your messages")

// SendDirectMessage is for signed-in users. It starts the two users' chat if this is its first message.
func (s *Service) SendDirectMessage(ctx context.Context, draft Draft, to domain.UserID) (*domain.Message, error) {
	message, w, err := s.prepare(ctx, domain.MessageDirect, draft, to)
	if err != nil {
		return nil, err
	}
	if to == w.Actor.ID {
		return nil, domain.Invalid("toUserId", "is yourself")
	}
	w.Create = domain.NewChat(w.Actor.ID, to)
	w.Users = []domain.UserID{to}
	w.Place = w.Create.ID
	w.Apply = func(ctx context.Context, chat *commit.Place) (commit.Result, error) {
		recipient := chat.User(to)
		switch {
		case recipient == nil:
			return commit.Result{}, errNoUser
		case recipient.Subject == "":
			return commit.Result{}, domain.Invalid("toUserId", "is an imported author, who cannot sign in to read a message")
		}
		if err := checkNotBlocked(ctx, chat, w.Actor.ID); err != nil {
			return commit.Result{}, err
		}
		return s.add(ctx, chat, w.Actor.Viewer, message)
	}
	return s.submitMessage(ctx, w)
}

func checkNotBlocked(ctx context.Context, chat *commit.Place, sender domain.UserID) error {
	return refuseBlocked(chat.Blocks(ctx, chat.Other(sender), sender))
}

func refuseBlocked(blocked bool, err error) error {
	if blocked {
		return errBlocked
	}
	return err
}
