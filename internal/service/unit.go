package service

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// unit is a locked place within one transaction. Changes are made to it in memory, each seeing
// those before it, and then stored with one statement for each table.
type unit struct {
	tx         store.Tx
	place      *domain.Place
	created    bool
	headBefore int64
	now        domain.Time
	words      *domain.WordFilter
	writers    map[domain.UserID]*writer
	receipts   map[domain.ReceiptID]domain.Receipt
	messages   map[int64]*domain.Message

	applied        int
	added, updated map[int64]*domain.Message
	recount        store.Recount
	newReceipts    []domain.Receipt
	reviews        []domain.Review
	events         []domain.Event
	mail
}

// writer is a user who has not been erased, and cannot be erased or banned before the commit.
type writer struct {
	profile *domain.User
	bans    []*domain.Ban
	// lastNumber is that of their last message here. It is read only under slow mode.
	lastNumber int64
}

func newUnit(tx store.Tx, locked *store.LockedPlace, created bool) *unit {
	place := &locked.Place
	u := &unit{
		tx: tx, place: place, created: created, headBefore: place.Head, now: max(locked.Now, domain.Time(place.LastNumber)),
		writers:  map[domain.UserID]*writer{},
		messages: map[int64]*domain.Message{}, added: map[int64]*domain.Message{}, updated: map[int64]*domain.Message{},
	}
	if created && place.Kind == domain.PlacePost {
		place.LastAt = place.CreatedAt
		u.insert(&domain.Message{MessageID: domain.MessageID{Place: place.ID}, Kind: domain.MessagePost, CreatedAt: place.CreatedAt})
	}
	return u
}

func (u *unit) loadWriters(ctx context.Context, users []domain.UserID) error {
	profiles, err := u.tx.HoldWriters(ctx, users)
	if err != nil {
		return err
	}
	var slowed []store.Writer
	for _, profile := range profiles {
		u.writers[profile.ID] = &writer{profile: profile}
		if u.place.SlowModeSeconds > 0 {
			slowed = append(slowed, store.Writer{UserID: profile.ID, Place: u.place.ID})
		}
	}
	bans, err := u.tx.Bans(ctx, slices.Collect(maps.Keys(u.writers)), u.place.ID)
	if err != nil {
		return err
	}
	for _, ban := range bans {
		w := u.writers[ban.UserID]
		w.bans = append(w.bans, ban)
	}
	lastNumbers, err := u.tx.LastNumbers(ctx, slowed)
	for one, number := range lastNumbers {
		u.writers[one.UserID].lastNumber = number
	}
	return err
}

// loadMessages reads the messages, and then the roots and parents that a change to them touches.
func (u *unit) loadMessages(ctx context.Context, numbers []int64) error {
	if err := u.loadMissing(ctx, numbers); err != nil {
		return err
	}
	var related []int64
	for _, message := range u.messages {
		if message.ReplyTo != 0 {
			related = append(related, message.Root, message.ReplyTo)
		}
	}
	return u.loadMissing(ctx, related)
}

func (u *unit) loadMissing(ctx context.Context, numbers []int64) error {
	var ids []domain.MessageID
	for _, number := range distinct(numbers) {
		if u.messages[number] == nil {
			ids = append(ids, domain.MessageID{Place: u.place.ID, Number: number})
		}
	}
	found, err := u.tx.Messages(ctx, ids)
	for id, message := range found {
		u.messages[id.Number] = message
	}
	return err
}

func (u *unit) insert(message *domain.Message) {
	u.messages[message.Number], u.added[message.Number] = message, message
}

func (u *unit) update(message *domain.Message) {
	if u.added[message.Number] == nil {
		u.updated[message.Number] = message
	}
}

// emit logs an event in the place's stream or, for a chat, in both of its users'.
func (u *unit) emit(event domain.Event) {
	event.Place = u.place.ID
	if u.place.Kind == domain.PlaceChat {
		u.chatEvents = append(u.chatEvents, event)
		return
	}
	u.place.Head++
	event.Stream, event.Seq = u.place.ID.Stream(), u.place.Head
	u.events = append(u.events, event)
}

func (u *unit) changedMessages() []*domain.Message {
	return slices.Concat(byNumber(u.added), byNumber(u.updated))
}

func (u *unit) store(ctx context.Context) error {
	if err := u.tx.InsertMessages(ctx, byNumber(u.added)); err != nil {
		return err
	}
	if err := u.tx.UpdateMessages(ctx, byNumber(u.updated)); err != nil {
		return err
	}
	if err := u.tx.SaveRecount(ctx, u.recount); err != nil {
		return err
	}
	if err := u.tx.QueueReviews(ctx, u.reviews); err != nil {
		return err
	}
	if err := u.tx.InsertReceipts(ctx, u.newReceipts, u.now); err != nil {
		return err
	}
	if err := u.deliver(ctx); err != nil {
		return err
	}
	if err := u.tx.AppendEvents(ctx, u.events, u.now); err != nil {
		return err
	}
	return u.tx.SavePlace(ctx, u.place)
}

func byNumber(messages map[int64]*domain.Message) []*domain.Message {
	sorted := make([]*domain.Message, 0, len(messages))
	for _, number := range slices.Sorted(maps.Keys(messages)) {
		sorted = append(sorted, messages[number])
	}
	return sorted
}

func distinct[T ~int64](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
