package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// Ban stops a user from writing.
type Ban struct {
	*domain.Ban
	siblings *bans
}

type bans struct {
	memo
	places  *Places
	members []*domain.Ban
}

func (s *bans) ban(ban *domain.Ban) *Ban { return &Ban{Ban: ban, siblings: s} }

// BanCursors are those of the list of a place's bans.
func BanCursors(place domain.PlaceID) domain.Cursors {
	return domain.Cursors{Kind: domain.CursorBans, Owner: int64(place)}
}

// Ban makes an object of a ban that a mutation stored.
func (l Loaders) Ban(ban *domain.Ban) *Ban {
	return (&bans{places: l.Places(ban.Place), members: []*domain.Ban{ban}}).ban(ban)
}

// Bans lists the bans of a place, or the site-wide ones.
func (l Loaders) Bans(ctx context.Context, place domain.PlaceID, w domain.Window) (*BanConnection, error) {
	page, err := l.service.Bans(ctx, place, w)
	if err != nil {
		return nil, err
	}
	siblings := &bans{places: l.Places(place), members: page.Items()}
	return Connect(page, BanCursors(place), siblings.ban), nil
}

func (b *Ban) User(ctx context.Context) (*domain.User, error) {
	s := b.siblings
	users, err := once(&s.memo, "users", func() (map[domain.UserID]*domain.User, error) {
		return s.places.service.Users(ctx, mapped(s.members, func(ban *domain.Ban) domain.UserID { return ban.UserID }))
	})
	return users[b.UserID], err
}

func (b *Ban) Place(ctx context.Context) (Node, error) {
	if b.Ban.Place == 0 {
		return nil, nil
	}
	return b.siblings.places.Node(ctx, b.Ban.Place)
}
