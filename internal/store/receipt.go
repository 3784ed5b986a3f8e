package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/parley/parley/internal/domain"
)

// Receipts returns what earlier writes with these idempotency keys made.
func (r Reader) Receipts(ctx context.Context, ids []domain.ReceiptID) (map[domain.ReceiptID]domain.Receipt, error) {
	receipts, err := allFor[domain.Receipt](ctx, r, ids, func(ids []domain.ReceiptID) statement {
		return query("receipts", `
			WITH wanted (user_id, key) AS (VALUES ?)
			SELECT r.user_id, r.key, digest, place, number FROM wanted CROSS JOIN receipts r
			WHERE r.user_id = wanted.user_id AND r.key = wanted.key`,
			rowsOf(ids, func(id domain.ReceiptID) row { return row{id.UserID, id.Key} }))
	})
	return index(receipts, func(r domain.Receipt) domain.ReceiptID { return r.ReceiptID }), err
}

// InsertReceipts conflicts with a write to another place that took one of the keys first.
func (t Tx) InsertReceipts(ctx context.Context, receipts []domain.Receipt, now domain.Time) error {
	// In one order everywhere, so that two such writes cannot deadlock.
	slices.SortFunc(receipts, func(a, b domain.Receipt) int {
		return cmp.Or(cmp.Compare(a.UserID, b.UserID), cmp.Compare(a.Key, b.Key))
	})
	return t.runFor(ctx, "insert_receipts", "INSERT INTO receipts (user_id, key, digest, place, number, at) VALUES ?",
		rowsOf(receipts, func(r domain.Receipt) row { return row{r.UserID, r.Key, r.Digest, r.Place, r.Number, now} }))
}
