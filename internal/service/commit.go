package service

import (
	"context"
	"errors"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// errNothingToStore rolls back a transaction, and with it a place that was made for a refused write.
var errNothingToStore = errors.New("nothing to store")

// commit runs the changes to one place in one transaction. A refusal goes to its own ticket, and a failure to all.
func (s *Service) commit(ctx context.Context, batch []*ticket) error {
	var u *unit
	err := s.db.Write(ctx, func(tx store.Tx) (err error) {
		if u, err = s.open(ctx, tx, batch); err != nil {
			return err
		}
		for _, t := range batch {
			if t.outcome, t.err = u.run(ctx, t.change); t.err != nil && !domain.IsRefusal(t.err) {
				return t.err
			}
		}
		if u == nil || u.applied == 0 {
			return errNothingToStore
		}
		return u.store(ctx)
	})
	if errors.Is(err, errNothingToStore) {
		return nil
	}
	if err != nil {
		return err
	}
	s.metrics.CommitBatchSize.Observe(float64(u.applied))
	s.timelines.Apply(ctx, u.place, u.headBefore, u.changedMessages())
	s.announce(ctx, u.place.Epoch, u.events, u.inboxes)
	return nil
}

func (s *Service) announce(ctx context.Context, epoch int64, events []domain.Event, inboxes []*domain.Inbox) {
	s.cache.UpdateInboxes(ctx, inboxes)
	s.hub.Announce(ctx, epoch, events)
}

// open locks the place and reads all that the batch needs. It returns nil if there is no such place.
func (s *Service) open(ctx context.Context, tx store.Tx, batch []*ticket) (*unit, error) {
	locked, created, err := lockPlace(ctx, tx, batch)
	if err != nil || locked == nil {
		return nil, err
	}
	u := newUnit(tx, locked, created)
	if u.words, err = s.wordFilter(ctx, tx.Reader, locked.WordsVersion); err != nil {
		return nil, err
	}
	var writers []domain.UserID
	var receipts []domain.ReceiptID
	var reads []int64
	for _, t := range batch {
		if t.by.SignedIn() {
			writers = append(writers, t.by.ID)
		}
		if t.receipt.Key != "" {
			receipts = append(receipts, t.receipt.ReceiptID)
		}
		reads = append(reads, t.reads...)
	}
	if err := u.loadWriters(ctx, writers); err != nil {
		return nil, err
	}
	for id, w := range u.writers {
		s.profiles.Set(id, w.profile) // Their answers and their events are about to ask for it.
	}
	if u.receipts, err = tx.Receipts(ctx, receipts); err != nil {
		return nil, err
	}
	return u, u.loadMessages(ctx, reads)
}

func lockPlace(ctx context.Context, tx store.Tx, batch []*ticket) (locked *store.LockedPlace, created bool, err error) {
	if locked, err = tx.LockPlace(ctx, batch[0].place); err != nil || locked != nil {
		return locked, false, err
	}
	for _, t := range batch {
		if t.create != nil {
			if created, err = tx.CreatePlace(ctx, t.create); err != nil {
				return nil, false, err
			}
			locked, err = tx.LockPlace(ctx, t.place)
			return locked, created, err
		}
	}
	return nil, false, nil
}

// run applies a change, unless its receipt shows that it has been applied before.
func (u *unit) run(ctx context.Context, c change) (outcome, error) {
	if u == nil || !c.by.Enters(u.place) && c.by.SignedIn() {
		return outcome{}, c.missing
	}
	if c.by.SignedIn() && u.writers[c.by.ID] == nil {
		return outcome{}, errErased
	}
	if earlier, found := u.receipts[c.receipt.ReceiptID]; found {
		return repeat(earlier, c.receipt)
	}
	result, err := c.apply(ctx, u)
	if err != nil {
		return outcome{}, err
	}
	u.applied++
	if c.receipt.Key != "" {
		c.receipt.MessageID = result.id
		u.receipts[c.receipt.ReceiptID] = c.receipt
		u.newReceipts = append(u.newReceipts, c.receipt)
	}
	return result, nil
}
