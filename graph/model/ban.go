package model

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

// Ban stops a user from writing.
type Ban struct {
	*domain.Ban
	users  *loaders.Users
	places *loaders.Places
}

// NewBan needs sets that have the ban's users and its place.
func NewBan(ban *domain.Ban, users *loaders.Users, places *loaders.Places) *Ban {
	return &Ban{Ban: ban, users: users, places: places}
}

func (b *Ban) User(ctx context.Context) (*User, error) {
	profile, err := b.users.Profile(ctx, b.UserID)
	return NewUser(profile), err
}

func (b *Ban) CreatedBy(ctx context.Context) (*User, error) {
	profile, err := b.users.Profile(ctx, b.Ban.CreatedBy)
	return unlessErased(profile), err
}

func (b *Ban) Place(ctx context.Context) (Node, error) {
	if b.Ban.Place == 0 {
		return nil, nil
	}
	return LoadPlace(ctx, b.places, b.Ban.Place)
}
