package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// List is one object's timeline. A page of it is read along with the same page of its siblings'.
type List struct {
	domain.Timeline
	places *Places
	memo   *memo
	// siblings returns the timelines that are read along with this one, itself included.
	siblings func(rows map[domain.PlaceID]*domain.Place) []domain.Timeline
}

type pageKey struct {
	place    domain.PlaceKind
	timeline domain.TimelineKind
	window   domain.Window
}

// List returns one of the place's own timelines.
func (p place) List(kind domain.TimelineKind) List {
	return List{
		Timeline: domain.Timeline{Kind: kind, Place: p.id}, places: p.places, memo: &p.places.memo,
		siblings: func(rows map[domain.PlaceID]*domain.Place) (timelines []domain.Timeline) {
			for _, row := range rows {
				if row.Kind == rows[p.id].Kind {
					timelines = append(timelines, domain.Timeline{Kind: kind, Place: row.ID})
				}
			}
			return timelines
		},
	}
}

// Page reads a window of the list.
func (l List) Page(ctx context.Context, w domain.Window) (domain.Page[Item], error) {
	row, err := place{id: l.Place, places: l.places}.load(ctx)
	if err != nil {
		return domain.Page[Item]{}, err
	}
	pages, err := once(l.memo, pageKey{row.Kind, l.Kind, w}, func() (map[domain.Timeline]domain.Page[Item], error) {
		return l.pages(ctx, w)
	})
	return pages[l.Timeline], err
}

func (l List) pages(ctx context.Context, w domain.Window) (map[domain.Timeline]domain.Page[Item], error) {
	rows, err := l.places.rows(ctx)
	if err != nil {
		return nil, err
	}
	timelines := l.siblings(rows)
	pages, err := l.places.service.Pages(ctx, rows, timelines, w)
	siblings := l.places.siblings(nil)
	byTimeline := make(map[domain.Timeline]domain.Page[Item], len(pages))
	for i, page := range pages {
		siblings.members = append(siblings.members, page.Items()...)
		byTimeline[timelines[i]] = convert(page, siblings.item)
	}
	return byTimeline, err
}
