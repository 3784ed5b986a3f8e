package commit

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/parley/parley/internal/core/access"
	"github.com/parley/parley/internal/core/inbox"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/storage/store"
)

// Tx is one transaction. Places and inboxes are changed in memory, and stored together at its end.
// Rows that have no number, count or event are written at once, through the store.Tx.
type Tx struct {
	store.Tx
	Inboxes *inbox.Tx

	// actor is that of the write in progress.
	actor     domain.Actor
	isImport  bool
	pages     domain.PageRule
	site      *store.Site
	places    map[domain.PlaceID]*Place
	writers   map[domain.UserID]*domain.User
	blocks    map[blockKey]bool
	standings access.Standings
	spaces    map[domain.PlaceID]*domain.Place
	receipts  map[domain.ReceiptID]*domain.Receipt

	authors  []*domain.User
	changes  store.Changes
	imported []*store.ImportedMessage
	likes    map[domain.Like]domain.Toggle
	// The places of these must have been read.
	reactions     map[domain.Reaction]domain.Toggle
	reactionKinds map[domain.MessageID][]domain.ReactionCount
	// HidesReactions keeps out of the change log which reactions were taken back. An erasure sets it.
	HidesReactions bool
}

type blockKey struct{ user, blocked domain.UserID }

func newTx(sql store.Tx, isImport bool, pageOwner string) *Tx {
	tx := &Tx{
		Tx: sql, isImport: isImport, blocks: map[blockKey]bool{},
		places: map[domain.PlaceID]*Place{}, writers: map[domain.UserID]*domain.User{}, spaces: map[domain.PlaceID]*domain.Place{},
		receipts: map[domain.ReceiptID]*domain.Receipt{}, likes: map[domain.Like]domain.Toggle{}, reactions: map[domain.Reaction]domain.Toggle{},
	}
	tx.Inboxes = inbox.NewTx(inbox.TxConfig{SQL: sql, Changes: &tx.changes, Log: tx.Log, PageOwner: pageOwner})
	return tx
}

func (tx *Tx) admit(ctx context.Context, actor domain.Actor) error {
	tx.actor = actor
	if actor.IsServer {
		return nil
	}
	if !actor.SignedIn() {
		return access.ErrGuest
	}
	held, err := tx.HoldWriters(ctx, []domain.UserID{actor.ID})
	if err == nil && len(held) == 0 {
		return access.ErrErased
	}
	return err
}

// Lock must take the transaction's first locks. If it locks the places, it also reads the roots and parents of the messages.
func (tx *Tx) Lock(ctx context.Context, needs store.Needs) error {
	locked, err := tx.Tx.Lock(ctx, needs)
	if err != nil {
		return err
	}
	for _, row := range locked.Places {
		tx.places[row.ID] = newPlace(tx, row)
	}
	for _, user := range locked.Writers {
		tx.writers[user.ID] = user
	}
	tx.standings.AddBans(locked.Bans)
	for _, asked := range needs.Blocks {
		tx.blocks[blockKey{asked.UserID, asked.Blocked}] = false
	}
	for _, found := range locked.Blocks {
		tx.blocks[blockKey{found.UserID, found.Blocked}] = true
	}
	for _, receipt := range locked.Receipts {
		tx.receipts[receipt.ReceiptID] = receipt
	}
	related := tx.keep(slices.Values(locked.Messages))
	if needs.OnlyReadPlaces {
		return nil
	}
	_, err = tx.loadMissing(ctx, related)
	return err
}

// Load reads messages of locked places, and then their roots and parents.
func (tx *Tx) Load(ctx context.Context, ids []domain.MessageID) error {
	related, err := tx.loadMissing(ctx, ids)
	if err == nil {
		_, err = tx.loadMissing(ctx, related)
	}
	return err
}

func (tx *Tx) loadMissing(ctx context.Context, ids []domain.MessageID) (related []domain.MessageID, _ error) {
	ids = slices.DeleteFunc(ids, func(id domain.MessageID) bool {
		return tx.places[id.Place] == nil || tx.places[id.Place].messages[id.Number] != nil
	})
	slices.SortFunc(ids, domain.MessageID.Compare)
	found, err := tx.Messages(ctx, slices.Compact(ids))
	return tx.keep(maps.Values(found)), err
}

// keep gives messages to their places, and returns their roots and parents.
func (tx *Tx) keep(messages iter.Seq[*domain.Message]) (related []domain.MessageID) {
	for message := range messages {
		if place := tx.places[message.Place]; place != nil {
			place.messages[message.Number] = message
			if message.ReplyTo != 0 {
				related = append(related, message.ParentID())
			}
			if message.Root != 0 {
				related = append(related, message.RootID())
			}
		}
	}
	return related
}

func (tx *Tx) loadLastNumbers(ctx context.Context, requests []*request) error {
	var slowed []store.Writer
	for _, r := range requests {
		if place := tx.places[r.Place]; place != nil && place.SlowModeSeconds > 0 && !r.Unlocked {
			slowed = append(slowed, store.Writer{UserID: r.Actor.ID, Place: r.Place})
		}
	}
	numbers, err := tx.LastNumbers(ctx, slowed)
	for writer, number := range numbers {
		tx.places[writer.Place].lastNumbers[writer.UserID] = number
	}
	return err
}

// Site returns the site's state and the database's clock, as they were when first asked for.
func (tx *Tx) Site(ctx context.Context) (store.Site, error) {
	if tx.site == nil {
		site, err := tx.Tx.Site(ctx)
		if err != nil {
			return site, err
		}
		tx.site = &site
	}
	return *tx.site, nil
}

// Place returns a place that is locked or created, or nil.
func (tx *Tx) Place(id domain.PlaceID) *Place { return tx.places[id] }

// Create makes a place, which is stored only if something is written to it. Without a CreatedAt, it is made now.
func (tx *Tx) Create(ctx context.Context, row domain.Place) (*Place, error) {
	site, err := tx.Site(ctx)
	if err != nil {
		return nil, err
	}
	row.Epoch = site.Epoch
	if row.CreatedAt == 0 {
		// Two places of one commit keep their order.
		row.CreatedAt = site.Now
		tx.site.Now++
	}
	if key := cmp.Or(row.FirstKey, row.Key); key != nil && row.Kind == domain.PlacePost {
		row.Page = tx.pages.PageOf(*key)
	}
	place := newPlace(tx, &store.LockedPlace{Place: row, WordsVersion: site.WordsVersion, Now: site.Now})
	place.IsNew = true
	if row.Kind == domain.PlacePost {
		place.LastAt = row.CreatedAt
		place.insert(&domain.Message{MessageID: domain.MessageID{Place: row.ID}, Kind: domain.MessagePost, CreatedAt: row.CreatedAt})
	}
	tx.places[row.ID] = place
	return place, nil
}

// Once runs a write of Committer.Run unless its receipt shows that it has been stored, and then returns what it made that time.
// It must take the transaction's first locks.
func (tx *Tx) Once(ctx context.Context, receipt domain.Receipt, write func() (Result, error)) (Result, error) {
	if receipt.Key != "" {
		if err := tx.Lock(ctx, store.Needs{Receipts: []domain.ReceiptID{receipt.ReceiptID}}); err != nil {
			return Result{}, err
		}
	}
	return tx.once(&receipt, write)
}

func (tx *Tx) once(receipt *domain.Receipt, write func() (Result, error)) (Result, error) {
	if earlier := tx.receipts[receipt.ReceiptID]; earlier != nil {
		return Repeat(earlier, receipt)
	}
	result, err := write()
	if err == nil && receipt.Key != "" {
		receipt.MessageID = result.ID
		tx.receipts[receipt.ReceiptID] = receipt
		tx.changes.Receipts = append(tx.changes.Receipts, receipt)
	}
	return result, err
}

// QueueReview puts a message of a locked place in the review queue, unless it is there already.
func (tx *Tx) QueueReview(review domain.Review) {
	if place := tx.places[review.Place]; place != nil {
		review.Space = place.Space
		review.IsDirect = place.Kind == domain.PlaceChat
	}
	tx.changes.Reviews = append(tx.changes.Reviews, &review)
}

func (tx *Tx) save(ctx context.Context) (*Committed, error) {
	committed := &Committed{Writers: tx.authors}
	tx.actor = domain.Server
	for _, place := range tx.places {
		place.collect(committed)
	}
	var err error
	committed.Recounted, err = tx.saveToggles(ctx)
	if err != nil {
		return nil, err
	}
	if err := tx.Inboxes.Finish(ctx); err != nil {
		return nil, err
	}
	committed.Readers = tx.Inboxes.Readers()
	if len(tx.changes.Inboxes) > 0 {
		committed.Epoch = tx.changes.Inboxes[0].Epoch
	}
	if tx.isImport {
		tx.keepUnlogged()
	}
	committed.Events = tx.changes.Events
	committed.Log = tx.changes.Log
	if err := tx.ImportMessages(ctx, tx.imported); err != nil {
		return nil, err
	}
	return committed, tx.Save(ctx, &tx.changes)
}
