package store

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

const placeColumns = `id, kind, key, title, owner, peer, created_at, deleted, is_locked, slow_mode_seconds, requires_approval,
	pinned, (SELECT epoch FROM site) AS epoch, head, last_number, last_at, message_count, conversation_count`

// Places returns the places that exist, each with its stream's head.
func (r Reader) Places(ctx context.Context, ids []domain.PlaceID) (map[domain.PlaceID]*domain.Place, error) {
	places, err := allFor[*domain.Place](ctx, r, ids, func(ids []domain.PlaceID) statement {
		return query("heads", "SELECT "+placeColumns+" FROM places WHERE id IN (?)", ids)
	})
	return index(places, func(p *domain.Place) domain.PlaceID { return p.ID }), err
}

func listedPlaces(kind domain.PlaceKind) keyset {
	return keyset{columns: part(placeColumns), from: part("places WHERE kind = ? AND NOT deleted", kind), major: "created_at", minor: "id"}
}

// PlacePage lists posts or rooms by when they were made.
func (r Reader) PlacePage(ctx context.Context, kind domain.PlaceKind, w domain.Window) (domain.Page[*domain.Place], error) {
	return page[*domain.Place](ctx, r, "place_page", listedPlaces(kind), w)
}

// PlaceCount counts posts or rooms.
func (r Reader) PlaceCount(ctx context.Context, kind domain.PlaceKind) (int, error) {
	return listedPlaces(kind).count(ctx, r, "place_count")
}

// LockedPlace is a place that no other transaction can write to, with the site's state at that moment.
type LockedPlace struct {
	domain.Place
	WordsVersion int64
	Now          domain.Time
}

// LockPlace must be a transaction's first lock. It returns nil for a place that does not exist.
func (t Tx) LockPlace(ctx context.Context, id domain.PlaceID) (*LockedPlace, error) {
	return first[*LockedPlace](ctx, t.Reader, query("lock_place",
		"SELECT "+placeColumns+", (SELECT words_version FROM site) AS words_version, "+t.dialect.now+" AS now FROM places WHERE id = ?"+t.dialect.lockWrite, id))
}

// CreatePlace reports false if the place exists already. Without a CreatedAt, it is made now.
func (t Tx) CreatePlace(ctx context.Context, p *domain.Place) (bool, error) {
	var createdAt any = p.CreatedAt
	if p.CreatedAt == 0 {
		createdAt = part(t.dialect.now)
	}
	created, err := t.exec(ctx, query("create_place",
		"INSERT INTO places (id, kind, key, title, owner, peer, created_at) VALUES ? ON CONFLICT DO NOTHING",
		row{p.ID, p.Kind, p.Key, p.Title, p.Owner, p.Peer, createdAt}))
	return created == 1, err
}

// SavePlace stores what can change of a locked place.
func (t Tx) SavePlace(ctx context.Context, p *domain.Place) error {
	return t.run(ctx, query("save_place", `
		UPDATE places
		SET (title, deleted, is_locked, slow_mode_seconds, requires_approval, pinned, head, last_number, last_at, message_count, conversation_count) = ?
		WHERE id = ?`,
		row{p.Title, p.Deleted, p.IsLocked, p.SlowModeSeconds, p.RequiresApproval, p.Pinned, p.Head, p.LastNumber, p.LastAt, p.MessageCount, p.ConversationCount},
		p.ID))
}
