package service

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// Reminders returns the viewer's unread counts.
func (s *Service) Reminders(ctx context.Context) ([]*domain.Reminder, error) {
	_, head, err := s.member(ctx)
	if err != nil {
		return nil, err
	}
	reminders, err := s.remindersAt(ctx, []*domain.Inbox{head})
	return reminders[head.User], err
}

// RemindersOf is for users who came from OnlineUsers.
func (s *Service) RemindersOf(ctx context.Context, users []domain.UserID) (map[domain.UserID][]*domain.Reminder, error) {
	current, err := s.heads.Inboxes(ctx, users...)
	if err != nil {
		return nil, err
	}
	var heads []*domain.Inbox
	for _, user := range users {
		if head := current[user]; head != nil {
			heads = append(heads, head)
		}
	}
	return s.remindersAt(ctx, heads)
}

// remindersAt reads online users' tallies from the cache, and puts there those that it lacks.
func (s *Service) remindersAt(ctx context.Context, heads []*domain.Inbox) (map[domain.UserID][]*domain.Reminder, error) {
	inboxes := s.cache.Inboxes(ctx, heads)
	var missing []domain.UserID
	for _, head := range heads {
		if inboxes[head.User] == nil {
			missing = append(missing, head.User)
		}
	}
	stored, err := s.db.Inboxes(ctx, missing)
	if err != nil {
		return nil, err
	}
	s.cache.KeepInboxes(ctx, slices.Collect(maps.Values(stored)), s.config.OnlineTimeout)
	maps.Copy(inboxes, stored)

	reminders := make(map[domain.UserID][]*domain.Reminder, len(inboxes))
	for user, inbox := range inboxes {
		for _, kind := range domain.ReminderKinds {
			reminder := &domain.Reminder{User: user, Kind: kind, Count: inbox.Tallies[kind].Unread}
			if url, configured := s.config.ReminderURLs[kind]; configured {
				reminder.URL = &url
			}
			reminders[user] = append(reminders[user], reminder)
		}
	}
	return reminders, nil
}

// ReadMarks picks notifications: those in IDs, or else those of Kind, if any, up to Through.
type ReadMarks struct {
	IDs     []domain.GlobalID
	Kind    domain.ReminderKind
	Through *domain.GlobalID
}

// MarkRemindersRead marks the viewer's notifications.
func (s *Service) MarkRemindersRead(ctx context.Context, marks ReadMarks) error {
	viewer, err := signedIn(ctx)
	if err != nil {
		return err
	}
	read, err := marks.event(viewer.ID)
	if err != nil {
		return err
	}
	return s.markRead(ctx, viewer.ID, read)
}

func (marks ReadMarks) event(user domain.UserID) (domain.Event, error) {
	isForeign := func(id domain.GlobalID) bool { return domain.UserID(id.Owner) != user || id.Number == 0 }
	switch {
	case len(marks.IDs) > domain.MaxEventIDs:
		return domain.Event{}, domain.Invalid("ids", "has more than %d entries", domain.MaxEventIDs)
	case slices.ContainsFunc(marks.IDs, isForeign):
		return domain.Event{}, domain.Invalid("ids", "names a notification that is not yours")
	case marks.IDs != nil:
		numbers := make([]int64, len(marks.IDs))
		for i, id := range marks.IDs {
			numbers[i] = id.Number
		}
		return domain.Event{Notifications: numbers}, nil
	case marks.Through == nil:
		return domain.Event{Reminder: marks.Kind}, nil
	case isForeign(*marks.Through):
		return domain.Event{}, domain.Invalid("through", "is not one of your notifications")
	}
	return domain.Event{Reminder: marks.Kind, Through: marks.Through.Number}, nil
}

// maxMarked is how many notifications of a kind one commit marks. Whoever reminds the user waits for that commit.
const maxMarked = 1000

// markRead marks a long list oldest first, in several commits with an event each. It logs an event only if it changes something.
func (s *Service) markRead(ctx context.Context, user domain.UserID, read domain.Event) error {
	read.Kind = domain.EventNotificationsRead
	for finished := false; !finished; {
		var inboxes *lockedInboxes
		err := s.db.Write(ctx, func(tx store.Tx) (err error) {
			if inboxes, err = lockInboxes(ctx, tx, []domain.UserID{user}); err != nil {
				return err
			}
			if inboxes.byUser[user] == nil {
				return errErased
			}
			var step domain.Event
			if step, finished, err = inboxes.nextStep(ctx, user, read); err != nil {
				return err
			}
			return inboxes.markRead(ctx, user, step)
		})
		if err != nil {
			return err
		}
		if len(inboxes.events) > 0 {
			s.announce(ctx, inboxes.byUser[user].Epoch, inboxes.events, inboxes.all())
		}
	}
	return nil
}

// nextStep returns the part of a marking that fits in one commit.
func (l *lockedInboxes) nextStep(ctx context.Context, user domain.UserID, read domain.Event) (_ domain.Event, isLast bool, _ error) {
	for kind, tally := range l.byUser[user].Tallies {
		if tally.Unread <= maxMarked || read.Notifications != nil || read.Reminder != "" && read.Reminder != kind {
			continue
		}
		step := read
		step.Reminder = kind
		through, err := l.tx.NthUnread(ctx, user, step, maxMarked)
		if step.Through = through; err != nil || through != 0 {
			return step, false, err
		}
	}
	return read, true, nil
}

func (l *lockedInboxes) markRead(ctx context.Context, user domain.UserID, read domain.Event) error {
	marked, err := l.tx.MarkRead(ctx, user, read)
	if err != nil || len(marked) == 0 {
		return err
	}
	for _, one := range marked {
		l.count(user, one.Kind, one.Place, domain.Tally{Unread: -1})
	}
	l.emit(user, read)
	site, err := l.tx.Site(ctx)
	if err != nil {
		return err
	}
	if err := l.tx.AppendEvents(ctx, l.events, site.Now); err != nil {
		return err
	}
	return l.store(ctx)
}
