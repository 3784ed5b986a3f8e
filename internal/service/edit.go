package service

import (
	"context"
	"slices"

	"github.com/parley/parley/internal/domain"
)

var errNoMessage = domain.NotFound("message")

// changeTo returns a change to one message, which the viewer must be able to see.
func changeTo(id domain.GlobalID, by domain.Viewer, apply func(context.Context, *unit, *domain.Message) (outcome, error)) change {
	return change{
		place: id.Message().Place, missing: errNoMessage, by: by, reads: []int64{id.Number},
		apply: func(ctx context.Context, u *unit) (outcome, error) {
			message := u.messages[id.Number]
			if message == nil || message.Kind.Type() != id.Type || !by.Sees(message, u.place) {
				return outcome{}, errNoMessage
			}
			return apply(ctx, u, message)
		},
	}
}

// EditMessage keeps the mentions if given is nil.
func (s *Service) EditMessage(ctx context.Context, id domain.GlobalID, body string, given []domain.UserID) (*domain.Message, error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return nil, err
	}
	if id.Type == domain.TypeDirectMessage && len(given) > 0 {
		return nil, domain.Invalid("mentionIds", "cannot be given for a direct message")
	}
	mentions, err := s.checkMentions(ctx, given)
	if err != nil {
		return nil, err
	}
	return s.writeMessage(ctx, changeTo(id, viewer, func(ctx context.Context, u *unit, message *domain.Message) (outcome, error) {
		if err := u.checkEdit(ctx, viewer, message, body); err != nil {
			return outcome{}, err
		}
		if given == nil {
			return outcomeOf(message), u.edit(ctx, message, body, message.Mentions)
		}
		return outcomeOf(message), u.edit(ctx, message, body, mentions)
	}))
}

func (u *unit) checkEdit(ctx context.Context, by domain.Viewer, message *domain.Message, body string) error {
	switch {
	case message.IsDeleted:
		return errNoMessage
	case message.Author != by.ID:
		return domain.Errorf(domain.CodeForbidden, "only its author may edit a message")
	}
	if err := domain.CheckBody(message.Kind, body); err != nil {
		return err
	}
	if u.isScreened(by) && u.words.Brings(message.Body, body) {
		return domain.Invalid("body", "has a blocked word")
	}
	if u.isScreened(by) && u.place.RequiresApproval && !message.Held {
		return domain.Errorf(domain.CodeForbidden, "messages here need approval, so a published one cannot be edited")
	}
	if err := u.checkWriter(by); err != nil || u.place.Kind != domain.PlaceChat {
		return err
	}
	return checkNotBlocked(ctx, u.tx, by.ID, u.place.Other(by.ID))
}

func (u *unit) edit(ctx context.Context, message *domain.Message, body string, mentions domain.UserIDs) error {
	before := message.Mentions
	if body == message.Body && slices.Equal(mentions, before) {
		return nil
	}
	message.Body, message.Mentions, message.EditedAt = body, mentions, max(u.now, message.CreatedAt, message.EditedAt+1)
	u.update(message)
	if message.Held {
		return nil
	}
	u.emit(domain.Event{Kind: domain.EventMessageUpdated, Messages: []int64{message.Number}})
	if slices.Equal(mentions, before) {
		return nil
	}
	return u.remindOfEdit(ctx, message, before)
}

// remindOfEdit reminds the newly mentioned, unless the message has already, and takes back the other mentions.
func (u *unit) remindOfEdit(ctx context.Context, message *domain.Message, mentionedBefore domain.UserIDs) error {
	existing, err := u.tx.NotificationsAbout(ctx, u.place.ID, []int64{message.Number})
	reminded := append([]domain.UserID{message.Author}, mentionedBefore...)
	for _, n := range existing {
		reminded = append(reminded, n.UserID)
		if n.Kind == domain.RemindMention && !slices.Contains(message.Mentions, n.UserID) {
			u.retracted = append(u.retracted, n)
		}
	}
	for _, user := range message.Mentions {
		if !slices.Contains(reminded, user) {
			u.reminders = append(u.reminders, reminder{to: user, kind: domain.RemindMention, about: message})
		}
	}
	return err
}
