package loaders

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/service"
)

// Places is a set of sibling posts, rooms and chats. Every message that is reached from them is in one of them.
type Places struct {
	memo
	service *service.Service
	ids     []domain.PlaceID
	// known is nil if the places are read only when first needed.
	known map[domain.PlaceID]*domain.Place
}

// Places reads nothing until it is needed.
func (l Loaders) Places(ids ...domain.PlaceID) *Places { return &Places{service: l.service, ids: ids} }

func (l Loaders) knownPlaces(known map[domain.PlaceID]*domain.Place) *Places {
	return &Places{service: l.service, ids: slices.Collect(maps.Keys(known)), known: known}
}

func (s *Places) rows(ctx context.Context) (map[domain.PlaceID]*domain.Place, error) {
	if s.known != nil {
		return s.known, nil
	}
	return once(&s.memo, "rows", func() (map[domain.PlaceID]*domain.Place, error) { return s.service.Places(ctx, s.ids) })
}

// fromRows loads a relation that needs the places themselves.
func fromRows[V any](ctx context.Context, s *Places, key any, load func(rows []*domain.Place) (V, error)) (V, error) {
	return once(&s.memo, key, func() (none V, err error) {
		rows, err := s.rows(ctx)
		if err != nil {
			return none, err
		}
		return load(slices.Collect(maps.Values(rows)))
	})
}

// Node returns a post, a room or a chat, or nil.
func (s *Places) Node(ctx context.Context, id domain.PlaceID) (Node, error) {
	rows, err := s.rows(ctx)
	switch row := rows[id]; {
	case row == nil:
		return nil, err
	case row.Kind == domain.PlaceRoom:
		return s.room(row), nil
	case row.Kind == domain.PlaceChat:
		return s.chat(row), nil
	}
	return s.post(ctx, id)
}

// users are the hosts of rooms and the two sides of chats.
func (s *Places) users(ctx context.Context) (map[domain.UserID]*domain.User, error) {
	return fromRows(ctx, s, "users", func(rows []*domain.Place) (map[domain.UserID]*domain.User, error) {
		var ids []domain.UserID
		for _, row := range rows {
			ids = append(ids, row.Owner, row.Peer)
		}
		return s.service.Users(ctx, ids)
	})
}

// place has the fields that posts, rooms and chats have in common.
type place struct {
	id     domain.PlaceID
	places *Places
}

func (p place) load(ctx context.Context) (*domain.Place, error) {
	rows, err := p.places.rows(ctx)
	if err == nil && rows[p.id] == nil {
		err = domain.NotFound("place")
	}
	return rows[p.id], err
}

func (p place) Key(ctx context.Context) (*string, error) {
	row, err := p.load(ctx)
	if err != nil {
		return nil, err
	}
	return row.Key, nil
}

// Settings are the rules of one place.
type Settings struct {
	domain.Settings
	place domain.PlaceID
}

func (s *Settings) GlobalID() string {
	return domain.GlobalID{Type: domain.TypeSettings, Owner: int64(s.place)}.String()
}

func (p place) Settings(ctx context.Context) (*Settings, error) {
	row, err := p.load(ctx)
	if err != nil {
		return nil, err
	}
	return &Settings{Settings: row.Settings, place: p.id}, nil
}

func (p place) ViewerCanModerate(ctx context.Context) (bool, error) {
	moderated, err := fromRows(ctx, p.places, "moderated", func(rows []*domain.Place) (map[domain.PlaceID]bool, error) {
		return p.places.service.Moderated(ctx, rows)
	})
	return moderated[p.id], err
}

func (p place) ViewerBan(ctx context.Context) (*Ban, error) {
	s := p.places
	bans, err := once(&s.memo, "viewerBans", func() (map[domain.PlaceID]*Ban, error) {
		stopping, err := s.service.ViewerBans(ctx, s.ids)
		siblings := &bans{places: s, members: slices.Collect(maps.Values(stopping))}
		byPlace := make(map[domain.PlaceID]*Ban, len(stopping))
		for id, ban := range stopping {
			byPlace[id] = siblings.ban(ban)
		}
		return byPlace, err
	})
	return bans[p.id], err
}

func (p place) ViewerCanWriteAt(ctx context.Context) (domain.Time, error) {
	next, err := fromRows(ctx, p.places, "nextWrites", func(rows []*domain.Place) (map[domain.PlaceID]domain.Time, error) {
		return p.places.service.NextWrites(ctx, rows)
	})
	return next[p.id], err
}

// pinned returns the zero Item if nothing is pinned.
func (p place) pinned(ctx context.Context) (Item, error) {
	pins, err := fromRows(ctx, p.places, "pins", func(rows []*domain.Place) (map[domain.MessageID]Item, error) {
		var ids []domain.MessageID
		for _, row := range rows {
			if row.Pinned != 0 {
				ids = append(ids, domain.MessageID{Place: row.ID, Number: row.Pinned})
			}
		}
		return p.places.Messages(ctx, ids)
	})
	if err != nil {
		return Item{}, err
	}
	row, err := p.load(ctx)
	if err != nil {
		return Item{}, err
	}
	return pins[domain.MessageID{Place: p.id, Number: row.Pinned}], nil
}

// placePage returns a page of posts or rooms, and those as siblings.
func (l Loaders) placePage(ctx context.Context, kind domain.PlaceKind, w domain.Window) (domain.Page[*domain.Place], *Places, error) {
	page, err := l.service.PlacePage(ctx, kind, w)
	known := make(map[domain.PlaceID]*domain.Place, len(page.Entries))
	for _, row := range page.Items() {
		known[row.ID] = row
	}
	return page, l.knownPlaces(known), err
}
