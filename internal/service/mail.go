package service

import (
	"context"
	"slices"

	"github.com/parley/parley/internal/domain"
)

// mail is what a unit has for users' inboxes.
type mail struct {
	chatEvents []domain.Event
	reminders  []reminder
	retracted  []*domain.Notification
	// inboxes are those that deliver changed.
	inboxes []*domain.Inbox
}

type reminder struct {
	to    domain.UserID
	kind  domain.ReminderKind
	about *domain.Message
}

// remindOf reminds each user whom a newly listed message concerns, with the first kind that fits.
func (u *unit) remindOf(message *domain.Message) {
	reminded := []domain.UserID{0, message.Author}
	remind := func(kind domain.ReminderKind, users ...domain.UserID) {
		for _, user := range users {
			if !slices.Contains(reminded, user) {
				reminded = append(reminded, user)
				u.reminders = append(u.reminders, reminder{to: user, kind: kind, about: message})
			}
		}
	}
	if message.Kind == domain.MessageDirect {
		remind(domain.RemindMessage, u.place.Other(message.Author))
	}
	if message.ReplyTo != 0 {
		remind(domain.RemindReply, u.messages[message.ReplyTo].VisibleAuthor())
	}
	remind(domain.RemindMention, message.Mentions...)
	if message.Kind == domain.MessageReply && !u.place.Deleted {
		remind(domain.RemindComment, u.place.Owner)
	}
}

// deliver locks every inbox that the unit has mail for, and changes each with its tallies and its events.
func (u *unit) deliver(ctx context.Context) error {
	if err := u.dropBlockedReminders(ctx); err != nil {
		return err
	}
	inboxes, err := lockInboxes(ctx, u.tx, u.addressees())
	if err != nil {
		return err
	}
	for _, event := range u.chatEvents {
		for _, user := range []domain.UserID{u.place.Owner, u.place.Peer} {
			if inboxes.emit(user, event) && event.Kind == domain.EventMessageAdded {
				inboxes.membership(user, u.place.ID).ActiveAt = u.place.LastAt
			}
		}
	}
	if err := inboxes.retract(ctx, u.retracted); err != nil {
		return err
	}
	if err := inboxes.notify(ctx, u.reminders); err != nil {
		return err
	}
	u.events, u.inboxes = append(u.events, inboxes.events...), inboxes.all()
	return inboxes.store(ctx)
}

func (u *unit) addressees() (users []domain.UserID) {
	if len(u.chatEvents) > 0 {
		users = append(users, u.place.Owner, u.place.Peer)
	}
	for _, r := range u.reminders {
		users = append(users, r.to)
	}
	for _, n := range u.retracted {
		users = append(users, n.UserID)
	}
	return users
}

func (u *unit) dropBlockedReminders(ctx context.Context) error {
	if u.place.Kind == domain.PlaceChat {
		return nil // A block refuses the message itself. One that was taken came before the block, and counts.
	}
	var recipients, senders []domain.UserID
	for _, r := range u.reminders {
		recipients, senders = append(recipients, r.to), append(senders, r.about.Author)
	}
	blocks, err := u.tx.Blocks(ctx, distinct(recipients), distinct(senders))
	for _, block := range blocks {
		u.reminders = slices.DeleteFunc(u.reminders, func(r reminder) bool { return r.to == block.UserID && r.about.Author == block.Blocked })
	}
	return err
}
