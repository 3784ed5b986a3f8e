package archive

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// inboxes is a change to some users' locked inboxes. Erased users have none.
type inboxes struct {
	locked, changed map[domain.UserID]*domain.Inbox
	memberships     map[store.Writer]*domain.Membership
}

func lockInboxes(ctx context.Context, tx store.Tx, users []domain.UserID) (*inboxes, error) {
	locked, err := tx.LockInboxes(ctx, users)
	return &inboxes{locked: locked, changed: map[domain.UserID]*domain.Inbox{}, memberships: map[store.Writer]*domain.Membership{}}, err
}

// membership returns what is to be added to a user's side of a chat.
func (in *inboxes) membership(user domain.UserID, chat domain.PlaceID) *domain.Membership {
	side := store.Writer{UserID: user, Place: chat}
	if in.memberships[side] == nil {
		in.memberships[side], in.changed[user] = &domain.Membership{UserID: user, Place: chat}, in.locked[user]
	}
	return in.memberships[side]
}

// notify counts a notification in, and moves the head up to it so that no live one takes its number.
func (in *inboxes) notify(n *domain.Notification) {
	inbox := in.locked[n.UserID]
	tally := inbox.Tallies[n.Kind]
	if tally.Total++; !n.IsRead {
		if tally.Unread++; n.Kind == domain.RemindMessage {
			in.membership(n.UserID, n.Place).Unread++
		}
	}
	inbox.Tallies[n.Kind], inbox.Head, in.changed[n.UserID] = tally, max(inbox.Head, n.Number), inbox
}

func (in *inboxes) save(ctx context.Context, tx store.Tx, now domain.Time) error {
	changed := slices.Collect(maps.Values(in.changed))
	resets := collect(changed, func(inbox *domain.Inbox) domain.Event {
		inbox.Head++
		return domain.Event{Stream: inbox.User.Stream(), Seq: inbox.Head, Kind: domain.EventReset}
	})
	if err := tx.SaveInboxes(ctx, changed); err != nil {
		return err
	}
	if err := tx.MoveMemberships(ctx, slices.Collect(maps.Values(in.memberships))); err != nil {
		return err
	}
	return tx.AppendEvents(ctx, resets, now)
}

// listChats moves the chats among some places to where their last message puts them in their users' lists.
func listChats(ctx context.Context, tx store.Tx, places []*domain.Place, now domain.Time) error {
	chats := slices.DeleteFunc(slices.Clone(places), func(p *domain.Place) bool { return p.Kind != domain.PlaceChat })
	var users []domain.UserID
	for _, chat := range chats {
		users = append(users, chat.Owner, chat.Peer)
	}
	in, err := lockInboxes(ctx, tx, users)
	if err != nil {
		return err
	}
	for _, chat := range chats {
		for _, user := range []domain.UserID{chat.Owner, chat.Peer} {
			if in.locked[user] != nil {
				in.membership(user, chat.ID).ActiveAt = chat.LastAt
			}
		}
	}
	return in.save(ctx, tx, now)
}

// writeNotifications keeps each one's number, and so its ID, unless another here has taken it.
func (im *importer) writeNotifications(ctx context.Context, tx store.Tx, drafts []*factDraft) error {
	in, err := lockInboxes(ctx, tx, collect(drafts, func(d *factDraft) domain.UserID { return d.user.id }))
	if err != nil {
		return err
	}
	wanted := collect(drafts, func(d *factDraft) *domain.Notification {
		return &domain.Notification{
			UserID: d.user.id, Number: d.number, Kind: d.record.Kind, Place: d.about.Place, MessageNumber: d.about.Number, IsRead: d.record.Read,
		}
	})
	stored, err := tx.NotificationsLike(ctx, wanted)
	if err != nil {
		return err
	}
	taken := map[string]domain.MessageID{}
	for _, n := range stored {
		taken[n.GlobalID()] = n.MessageID()
	}
	var added []*domain.Notification
	for i, n := range wanted {
		about, isTaken := taken[n.GlobalID()]
		if drafts[i].isNew = about != n.MessageID(); !drafts[i].isNew || im.rehearsal.active() {
			continue
		}
		if isTaken {
			n.Number = in.locked[n.UserID].Head + 1
		}
		in.notify(n)
		taken[n.GlobalID()], added = n.MessageID(), append(added, n)
	}
	if err := tx.InsertNotifications(ctx, added); err != nil {
		return err
	}
	site, err := tx.Site(ctx)
	if err != nil {
		return err
	}
	return in.save(ctx, tx, site.Now)
}
