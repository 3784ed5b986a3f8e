package commit

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/core/access"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/storage/store"
)

// maxCarriedSize bounds the text that travels with an event.
const maxCarriedSize = 2 << 10

// Place is a locked place within one transaction. Each write sees what those before it changed.
type Place struct {
	*domain.Place
	Tx *Tx
	// IsNew says that this transaction creates it.
	IsNew bool
	// Now is the database's clock, or the number of the place's last message if that is later.
	Now          domain.Time
	WordsVersion int64

	before         domain.Place
	isWritten      bool
	isImported     bool
	lastNumbers    map[domain.UserID]int64
	messages       map[int64]*domain.Message
	added, updated map[int64]*domain.Message
	// resized are the roots whose conversations grew or shrank.
	resized map[int64]*domain.Message
	events  []domain.Event
}

func newPlace(tx *Tx, row *store.LockedPlace) *Place {
	return &Place{
		Place:        &row.Place,
		Tx:           tx,
		Now:          max(row.Now, domain.Time(row.LastNumber)),
		WordsVersion: row.WordsVersion,
		before:       row.Place,
		lastNumbers:  map[domain.UserID]int64{},
		messages:     map[int64]*domain.Message{},
		added:        map[int64]*domain.Message{},
		updated:      map[int64]*domain.Message{},
		resized:      map[int64]*domain.Message{},
	}
}

// Message returns one of a write's Reads, or its root or parent, or nil if there is none.
func (p *Place) Message(number int64) *domain.Message { return p.messages[number] }

// User returns a write's actor or one of its Users, or nil for one who is erased.
func (p *Place) User(id domain.UserID) *domain.User { return p.Tx.writers[id] }

// Blocks reports whether a user has blocked a write's actor. For one of the write's Users, that takes no statement.
func (p *Place) Blocks(ctx context.Context, user, actor domain.UserID) (bool, error) {
	if blocks, wasRead := p.Tx.blocks[blockKey{user, actor}]; wasRead {
		return blocks, nil
	}
	return p.Tx.IsBlocked(ctx, user, actor)
}

// Standing returns that of a write's actor.
func (p *Place) Standing(viewer domain.Viewer) access.Standing { return p.Tx.standings.Of(viewer) }

// SpaceRow returns the space that the place is in, or nil. It is not locked.
func (p *Place) SpaceRow() *domain.Place { return p.Tx.spaces[p.Space] }

// NextWriteBy returns when slow mode admits a write's actor.
func (p *Place) NextWriteBy(user domain.UserID) domain.Time {
	return p.NextWriteAt(p.lastNumbers[user])
}

// Configure sets the title, the data and the settings.
func (p *Place) Configure(title string, data domain.JSON, settings domain.Settings) {
	before := *p.Place
	p.Title = title
	p.Data = data
	p.Settings = settings
	p.announceUpdate(&before)
}

// Pin replaces the pinned message. Zero is none.
func (p *Place) Pin(number int64) {
	before := *p.Place
	p.Pinned = number
	p.announceUpdate(&before)
}

// announceUpdate does nothing if the place is as it was.
func (p *Place) announceUpdate(before *domain.Place) {
	if *before == *p.Place {
		return
	}
	change := domain.Change{Type: domain.PlaceUpdated}
	if p.Kind == domain.PlaceSpace {
		change.Type = domain.SpaceUpdated
	}
	change.Details.Changed = domain.ChangesToPlace(before, p.Place)
	p.emit(domain.Event{Kind: domain.EventPlaceUpdated})
	p.Log(change)
}

func (p *Place) insert(message *domain.Message) {
	message.Space = p.Space
	message.IsPrivate = p.IsPrivate
	p.messages[message.Number] = message
	p.added[message.Number] = message
}

func (p *Place) update(message *domain.Message) {
	if p.added[message.Number] == nil {
		p.updated[message.Number] = message
	}
}

// emit logs an event in the place's stream or, for a chat, in both of its users'.
func (p *Place) emit(event domain.Event) {
	if event.Kind != domain.EventReset {
		event.Place = p.ID
	}
	if p.Kind == domain.PlaceChat {
		p.Tx.Inboxes.Relay(p.Place, event)
		return
	}
	p.Head++
	event.Stream = p.ID.Stream()
	event.Seq = p.Head
	event.Epoch = p.Epoch
	p.events = append(p.events, event)
}

// collect adds what the transaction changed of the place to what it stores and announces.
func (p *Place) collect(committed *Committed) {
	changes := &p.Tx.changes
	if p.IsNew && !p.isWritten {
		return
	}
	if p.isImported {
		p.emit(domain.Event{Kind: domain.EventReset})
	} else {
		changes.NewMessages = append(changes.NewMessages, byNumber(p.added)...)
	}
	if p.IsNew {
		changes.NewPlaces = append(changes.NewPlaces, p.Place)
	} else {
		changes.ChangePlace(p.before, p.Place)
	}
	maps.DeleteFunc(p.resized, func(number int64, _ *domain.Message) bool { return p.added[number] != nil || p.updated[number] != nil })
	updated, resized := byNumber(p.updated), byNumber(p.resized)
	changes.Messages = append(changes.Messages, updated...)
	changes.Roots = append(changes.Roots, resized...)
	for _, event := range p.events {
		changes.Events = append(changes.Events, p.carrying(event))
	}
	committed.Epoch = p.Epoch
	if len(p.events) > 0 {
		committed.Places = append(committed.Places, domain.PlaceChange{
			Place: p.Place, From: p.before.Head, Messages: slices.Concat(byNumber(p.added), updated, resized),
			Rewrites: slices.ContainsFunc(p.events, domain.Event.Rewrites),
		})
	}
}

func (p *Place) carrying(event domain.Event) domain.Event {
	for _, number := range event.Messages {
		if message := p.messages[number]; message.TextSize() <= maxCarriedSize {
			event.Carried = append(event.Carried, message)
		}
	}
	return event
}

func byNumber(messages map[int64]*domain.Message) []*domain.Message {
	return slices.SortedFunc(maps.Values(messages), func(a, b *domain.Message) int { return a.Compare(b.MessageID) })
}
