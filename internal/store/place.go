package store

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

var placeTable = newTable[domain.Place](`id, kind, key, title, owner, peer, created_at, deleted, unlisted, is_locked,
	slow_mode_seconds, requires_approval, pinned, head, last_number, last_at, message_count, conversation_count, data,
	first_key, key_holder, page`)

var (
	placeColumns = placeTable.columns + ", (SELECT epoch FROM site) AS epoch"
	insertPlaces = placeTable.insert("places")
	updatePlaces = placeTable.upsert("places", "id")
)

// Places returns the places that exist, each with its stream's head.
func (r Reader) Places(ctx context.Context, ids []domain.PlaceID) (map[domain.PlaceID]*domain.Place, error) {
	places, err := allFor[*domain.Place](ctx, r, ids, func(ids []domain.PlaceID) statement {
		return query("heads", "SELECT "+placeColumns+" FROM places WHERE id IN (?)", ids)
	})
	return index(places, func(p *domain.Place) domain.PlaceID { return p.ID }), err
}

func listedPlaces(kind domain.PlaceKind) keyset {
	return keyset{columns: part(placeColumns), from: part("places WHERE kind = ? AND NOT deleted AND NOT unlisted", kind), major: "created_at", minor: "id"}
}

// PlacePage lists posts or rooms by when they were made.
func (r Reader) PlacePage(ctx context.Context, kind domain.PlaceKind, w domain.Window) (domain.Page[*domain.Place], error) {
	return page[*domain.Place](ctx, r, "place_page", listedPlaces(kind), w)
}

// PlaceCount counts posts or rooms. Triggers add a row to place_counts for each that comes or goes.
func (r Reader) PlaceCount(ctx context.Context, kind domain.PlaceKind) (int, error) {
	return first[int](ctx, r, query("place_count", "SELECT COALESCE(SUM(change), 0) FROM place_counts WHERE kind = ?", kind))
}

// FoldPlaceCounts replaces the rows of place_counts with their sums, once there are many.
func (s *Store) FoldPlaceCounts(ctx context.Context) error {
	const many = 100
	length, err := first[int](ctx, s.Reader, query("jobs", "SELECT COUNT(*) FROM (SELECT 1 FROM place_counts LIMIT ?) AS few", many))
	if err != nil || length < many {
		return err
	}
	return s.Write(ctx, func(tx Tx) error { return tx.foldPlaceCounts(ctx) })
}

func (t Tx) foldPlaceCounts(ctx context.Context) error {
	if t.dialect == postgresDialect {
		// The lock keeps two nodes from deleting the same rows in different orders.
		return t.run(ctx, query("jobs", `
			WITH folded AS (DELETE FROM place_counts WHERE (SELECT pg_try_advisory_xact_lock(?)) RETURNING kind, change)
			INSERT INTO place_counts (kind, change) SELECT kind, SUM(change) FROM folded GROUP BY kind`, domain.DerivedID("place_counts")))
	}
	last, err := first[int64](ctx, t.Reader, query("jobs", "SELECT COALESCE(MAX(rowid), 0) FROM place_counts"))
	if err != nil {
		return err
	}
	return t.run(ctx,
		query("jobs", "INSERT INTO place_counts (kind, change) SELECT kind, SUM(change) FROM place_counts GROUP BY kind"),
		query("jobs", "DELETE FROM place_counts WHERE rowid <= ?", last))
}
