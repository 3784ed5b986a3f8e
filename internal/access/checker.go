package access

import (
	"context"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/scope"
	"github.com/parley/parley/internal/store"
	"github.com/parley/parley/internal/stream"
)

// Checker applies the rules to the viewer of an execution, with what the database says now. It asks
// who the viewer is only when the answer depends on it, since that keeps the result from being shared.
type Checker struct {
	db    *store.Store
	heads *stream.Heads
}

// NewChecker returns a Checker that is safe for concurrent use.
func NewChecker(db *store.Store, heads *stream.Heads) *Checker { return &Checker{db: db, heads: heads} }

// SignedIn trusts the token. It is for writes, whose transaction checks that the user is not erased.
func SignedIn(ctx context.Context) (domain.Viewer, error) {
	viewer := scope.Viewer(ctx)
	if !viewer.SignedIn() {
		return viewer, ErrGuest
	}
	return viewer, nil
}

// Member returns the signed-in viewer, unless they have been erased, with the head of their stream.
func (c *Checker) Member(ctx context.Context) (domain.Viewer, *domain.Inbox, error) {
	viewer, err := SignedIn(ctx)
	if err != nil {
		return viewer, nil, err
	}
	inboxes, err := c.heads.Inboxes(ctx, viewer.ID)
	if err != nil {
		return viewer, nil, err
	}
	inbox := inboxes[viewer.ID]
	if inbox == nil || inbox.Erased {
		return viewer, nil, ErrErased
	}
	return viewer, inbox, nil
}

// Admin returns a viewer who manages the site.
func (c *Checker) Admin(ctx context.Context) (domain.Viewer, error) {
	viewer, _, err := c.Member(ctx)
	if err == nil && !viewer.IsAdmin() {
		err = errNotAdmin
	}
	return viewer, err
}

// Moderator returns a viewer who moderates the post or room, or the whole site when place is zero.
func (c *Checker) Moderator(ctx context.Context, place domain.PlaceID) (domain.Viewer, error) {
	viewer, _, err := c.Member(ctx)
	if err != nil {
		return viewer, err
	}
	moderates := viewer.ModeratesSite()
	if place != 0 {
		found, err := c.Place(ctx, place, domain.PlacePost, domain.PlaceRoom)
		if err != nil {
			return viewer, err
		}
		moderates = Moderates(viewer, found)
	}
	if !moderates {
		return viewer, errNotModerator
	}
	bans, err := c.db.Bans(ctx, []domain.UserID{viewer.ID}, place)
	if err != nil {
		return viewer, err
	}
	return viewer, CheckBans(viewer, bans, place)
}
