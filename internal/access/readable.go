package access

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/scope"
)

// ErrNoPlace is the answer for a post or room that is absent or private.
var ErrNoPlace = domain.NotFound("post or room")

// Readable is some places that the viewer may read. Only this package makes one, and messages are read only with one.
type Readable struct {
	rows map[domain.PlaceID]*domain.Place
}

// Get returns nil for a place that is not among them.
func (r Readable) Get(id domain.PlaceID) *domain.Place { return r.rows[id] }

// All yields the places in no particular order.
func (r Readable) All() iter.Seq[*domain.Place] { return maps.Values(r.rows) }

// IDs returns the places' IDs in no particular order.
func (r Readable) IDs() []domain.PlaceID { return slices.Collect(maps.Keys(r.rows)) }

// Shows reports whether the viewer may see a message.
func (r Readable) Shows(ctx context.Context, message *domain.Message) bool {
	place := r.rows[message.Place]
	return place != nil && (!message.Held || Sees(scope.Viewer(ctx), message, place))
}

// Places returns those of the places that the viewer may read, as they are now.
func (c *Checker) Places(ctx context.Context, ids []domain.PlaceID) (Readable, error) {
	current, err := c.heads.Places(ctx, ids...)
	if err != nil {
		return Readable{}, err
	}
	rows := make([]*domain.Place, 0, len(ids))
	for _, id := range ids {
		if place := current[id]; place != nil {
			rows = append(rows, place)
		} else {
			scope.Volatile(ctx) // No stream announces that it has been created.
		}
	}
	return c.Among(ctx, rows)
}

// Among is Places for rows that the caller has just read.
func (c *Checker) Among(ctx context.Context, rows []*domain.Place) (Readable, error) {
	readable := Readable{rows: make(map[domain.PlaceID]*domain.Place, len(rows))}
	hasPrivate := false
	for _, place := range rows {
		if isPublic(place) {
			scope.DependsOn(ctx, place.ID.Stream(), place.Version)
			readable.rows[place.ID] = place
		} else if CanOpen(scope.Viewer(ctx), place) {
			readable.rows[place.ID], hasPrivate = place, true
		}
	}
	if hasPrivate {
		if _, _, err := c.Member(ctx); err != nil {
			return Readable{}, err
		}
	}
	return readable, nil
}

// Place returns a readable place of one of the kinds, or NOT_FOUND.
func (c *Checker) Place(ctx context.Context, id domain.PlaceID, kinds ...domain.PlaceKind) (*domain.Place, error) {
	readable, err := c.Places(ctx, []domain.PlaceID{id})
	if err != nil {
		return nil, err
	}
	if place := readable.Get(id); place != nil && slices.Contains(kinds, place.Kind) {
		return place, nil
	}
	if len(kinds) > 1 {
		return nil, ErrNoPlace
	}
	return nil, domain.NotFound(string(kinds[0].Type()))
}
