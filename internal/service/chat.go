package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// SendDirectMessage starts the two users' chat if this is its first message.
func (s *Service) SendDirectMessage(ctx context.Context, draft Draft, to domain.UserID) (*domain.Message, error) {
	message, c, err := s.prepare(ctx, domain.MessageDirect, draft, to)
	if err != nil {
		return nil, err
	}
	if to == c.by.ID {
		return nil, domain.Invalid("toUserId", "is yourself")
	}
	c.create = domain.NewChat(c.by.ID, to)
	c.place = c.create.ID
	c.apply = func(ctx context.Context, u *unit) (outcome, error) {
		if err := checkRecipient(ctx, u.tx, c.by.ID, to); err != nil {
			return outcome{}, err
		}
		return u.add(c.by, message)
	}
	return s.writeMessage(ctx, c)
}

func checkRecipient(ctx context.Context, tx store.Tx, from, to domain.UserID) error {
	recipients, err := tx.HoldWriters(ctx, []domain.UserID{to})
	if err != nil {
		return err
	}
	if len(recipients) == 0 {
		return errNoUser
	}
	if recipients[0].Subject == "" {
		return domain.Invalid("toUserId", "is an imported author, who cannot sign in to read a message")
	}
	return checkNotBlocked(ctx, tx, from, to)
}

func checkNotBlocked(ctx context.Context, tx store.Tx, from, to domain.UserID) error {
	blocks, err := tx.Blocks(ctx, []domain.UserID{to}, []domain.UserID{from})
	if len(blocks) > 0 {
		return domain.Errorf(domain.CodeForbidden, "this user does not take your messages")
	}
	return err
}

// Chats lists the viewer's chats.
func (s *Service) Chats(ctx context.Context, w domain.Window) (domain.Page[*domain.Membership], error) {
	return inboxPage(ctx, s, func(db store.Reader, inbox *domain.Inbox) (domain.Page[*domain.Membership], error) {
		return db.MembershipPage(ctx, inbox.User, w)
	})
}

// ChatCount counts the viewer's chats.
func (s *Service) ChatCount(ctx context.Context) (int, error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return 0, err
	}
	return s.db.MembershipCount(ctx, viewer.ID)
}

// Memberships returns the viewer's side of some chats.
func (s *Service) Memberships(ctx context.Context, chats []domain.PlaceID) (map[domain.PlaceID]*domain.Membership, error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return nil, err
	}
	return s.db.Memberships(ctx, viewer.ID, chats)
}

// MarkChatRead marks the chat's messages up to through, or all of them.
func (s *Service) MarkChatRead(ctx context.Context, chat domain.PlaceID, through *domain.MessageID) error {
	viewer, err := signedIn(ctx)
	if err != nil {
		return err
	}
	if _, err := s.place(ctx, chat, domain.PlaceChat); err != nil {
		return err
	}
	read := domain.Event{Place: chat, Reminder: domain.RemindMessage}
	if through != nil {
		if through.Place != chat || through.Number == 0 {
			return domain.Invalid("through", "is not a message of this chat")
		}
		read.Through = through.Number
	}
	return s.markRead(ctx, viewer.ID, read)
}
