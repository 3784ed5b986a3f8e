package archive

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// growth is what a chunk's new messages do to their locked places: numbers, counts, reviews and events.
type growth struct {
	places map[domain.PlaceID]*domain.Place
	// replies holds the new replies, and the stored ones that they answer with their roots.
	replies map[domain.MessageID]*domain.Message
	// storedRoots holds the roots in replies that need an update rather than an insert.
	storedRoots map[domain.MessageID]*domain.Message

	added   []*store.ImportedMessage
	changed map[domain.PlaceID]*domain.Place
	recount store.Recount
}

func newGrowth(ctx context.Context, tx store.Tx, places map[domain.PlaceID]*domain.Place, parents []domain.MessageID) (*growth, error) {
	replies, err := tx.Messages(ctx, parents)
	if err != nil {
		return nil, err
	}
	roots, err := tx.Messages(ctx, collect(slices.Collect(maps.Values(replies)), (*domain.Message).RootID))
	maps.Copy(replies, roots)
	return &growth{places: places, replies: replies, storedRoots: roots, changed: map[domain.PlaceID]*domain.Place{}}, err
}

// add numbers a message, unless it has its number from an export, and counts it in.
func (g *growth) add(m *store.ImportedMessage, pinned bool) {
	place := g.places[m.Place]
	if m.Number == 0 {
		m.Number = place.LastNumber + 1
	}
	place.LastNumber, place.LastAt = max(place.LastNumber, m.Number), max(place.LastAt, m.CreatedAt)
	g.added, g.changed[place.ID] = append(g.added, m), place
	if m.Kind == domain.MessageReply {
		g.replies[m.MessageID], m.Root = &m.Message, m.Number
		parent := g.replies[m.ParentID()]
		// Whoever sees a reply sees what it answers, so nothing may hang from a held one.
		if parent != nil && parent.Held {
			m.ReplyTo = parent.ReplyTo
		}
		if m.ReplyTo != 0 {
			m.Root = parent.Root
		}
	}
	if !m.Listed() {
		return
	}
	place.MessageCount++
	g.recount.Note(place, &m.Message, +1)
	if pinned && place.Pinned == 0 {
		place.Pinned = m.Number
	}
	if m.Kind == domain.MessageReply {
		root := g.replies[m.RootID()]
		if root.ThreadSize++; root.ThreadSize == 1 {
			place.ConversationCount++
		}
	}
}

func (g *growth) isHeld(id domain.MessageID) bool { return g.replies[id] != nil && g.replies[id].Held }

func (g *growth) save(ctx context.Context, tx store.Tx, now domain.Time) error {
	if len(g.added) == 0 {
		return nil
	}
	if err := tx.ImportMessages(ctx, g.added); err != nil {
		return err
	}
	if err := tx.UpdateMessages(ctx, slices.Collect(maps.Values(g.storedRoots))); err != nil {
		return err
	}
	if err := tx.SaveRecount(ctx, g.recount); err != nil {
		return err
	}
	var reviews []domain.Review
	for _, m := range g.added {
		if m.Held && !m.IsDeleted {
			reviews = append(reviews, newReview(m.MessageID, m.CreatedAt))
		}
	}
	if err := tx.QueueReviews(ctx, reviews); err != nil {
		return err
	}
	places := slices.Collect(maps.Values(g.changed))
	resets := collect(places, func(p *domain.Place) domain.Event {
		p.Head++
		return domain.Event{Stream: p.ID.Stream(), Seq: p.Head, Kind: domain.EventReset}
	})
	if err := tx.AdvancePlaces(ctx, places); err != nil {
		return err
	}
	if err := tx.AppendEvents(ctx, resets, now); err != nil {
		return err
	}
	return listChats(ctx, tx, places, now)
}

func newReview(id domain.MessageID, at domain.Time) domain.Review {
	return domain.Review{MessageID: id, QueuedAt: at, Tiebreak: domain.DerivedID(id.As(domain.TypeReviewItem))}
}
