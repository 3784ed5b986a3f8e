package store

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

const reviewColumns = "place, number, queued_at, tiebreak"

var (
	reviewTable = newTable[domain.Review](reviewColumns)
	// A message that is queued already stays where it is.
	queueReviews = reviewTable.insert("reviews") + " WHERE TRUE ON CONFLICT DO NOTHING"
)

// ReviewQueue names the queue of a place, or of the whole site when Place is zero.
type ReviewQueue struct {
	Place domain.PlaceID
	// Without is an author whose reported messages are left out, or zero.
	Without domain.UserID
}

func reviewsOf(queue ReviewQueue) keyset {
	list := keyset{columns: part(reviewColumns), from: part("reviews WHERE TRUE"), major: "queued_at", minor: "tiebreak"}
	if queue.Place != 0 {
		list.from = part("reviews WHERE place = ?", queue.Place)
	}
	if queue.Without != 0 {
		list.from = part("? AND (SELECT author <> ? OR held FROM messages m WHERE m.place = reviews.place AND m.number = reviews.number)", list.from, queue.Without)
	}
	return list
}

// ReviewPage lists a review queue.
func (r Reader) ReviewPage(ctx context.Context, queue ReviewQueue, w domain.Window) (domain.Page[*domain.Review], error) {
	return page[*domain.Review](ctx, r, "review_page", reviewsOf(queue), w)
}

// ReviewCount counts what ReviewPage lists.
func (r Reader) ReviewCount(ctx context.Context, queue ReviewQueue) (int, error) {
	return reviewsOf(queue).count(ctx, r, "review_count")
}

// Reports counts each message's reports, and returns the reasons of the first few.
func (r Reader) Reports(ctx context.Context, ids []domain.MessageID, reasons int) (map[domain.MessageID]domain.Reports, error) {
	type report struct {
		domain.MessageID
		Reason string
		Total  int
	}
	found, err := allFor[report](ctx, r, ids, func(ids []domain.MessageID) statement {
		return query("reports", `
			WITH ?, ranked AS (
				SELECT r.place, r.number, reason, COUNT(*) OVER (PARTITION BY r.place, r.number) AS total,
					ROW_NUMBER() OVER (PARTITION BY r.place, r.number ORDER BY created_at, user_id) AS nth
				FROM wanted CROSS JOIN reports r WHERE r.place = wanted.place AND r.number = wanted.number
			)
			SELECT place, number, reason, total FROM ranked WHERE nth <= ? ORDER BY nth`, wanted(ids), max(reasons, 1))
	})
	reports := make(map[domain.MessageID]domain.Reports, len(ids))
	for _, one := range found {
		listed := reports[one.MessageID].Reasons
		if len(listed) < reasons {
			listed = append(listed, one.Reason)
		}
		reports[one.MessageID] = domain.Reports{Count: one.Total, Reasons: listed}
	}
	return reports, err
}

// AddReport keeps only a user's first report of a message, and reports whether this is it.
func (t Tx) AddReport(ctx context.Context, user domain.UserID, id domain.MessageID, reason string, now domain.Time) (bool, error) {
	added, err := t.exec(ctx, query("add_report", "INSERT INTO reports (place, number, user_id, reason, created_at) VALUES ? ON CONFLICT DO NOTHING",
		row{id.Place, id.Number, user, reason, now}))
	return added > 0, err
}

// CloseReviews takes messages of a locked place off the queue with their reports, and reports whether any was on it.
func (t Tx) CloseReviews(ctx context.Context, place domain.PlaceID, numbers []int64) (bool, error) {
	closed, err := t.exec(ctx, query("close_reviews", "DELETE FROM reviews WHERE place = ? AND number IN (?)", place, numbers))
	if err != nil || closed == 0 {
		return false, err
	}
	return true, t.run(ctx, query("close_reports", "DELETE FROM reports WHERE place = ? AND number IN (?)", place, numbers))
}
