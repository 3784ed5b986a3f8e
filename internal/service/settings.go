package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// PlaceUpdate leaves what is nil as it is.
type PlaceUpdate struct {
	Title            *string
	IsLocked         *bool
	SlowModeSeconds  *int
	RequiresApproval *bool
}

func (update PlaceUpdate) check(place domain.GlobalID) error {
	if update.SlowModeSeconds != nil {
		if err := domain.CheckCount("slowModeSeconds", *update.SlowModeSeconds, domain.MaxSlowModeSeconds); err != nil {
			return err
		}
	}
	switch {
	case update.Title == nil:
		return nil
	case place.Type != domain.TypeRoom:
		return domain.Invalid("title", "is for rooms only")
	}
	return domain.CheckText("title", *update.Title, domain.MaxTitleLength)
}

// UpdatePlace changes a post's or a room's settings.
func (s *Service) UpdatePlace(ctx context.Context, id domain.GlobalID, update PlaceUpdate) error {
	viewer, err := signedIn(ctx)
	if err != nil {
		return err
	}
	if err := update.check(id); err != nil {
		return err
	}
	apply := func(_ context.Context, u *unit) (outcome, error) {
		if u.place.Kind.Type() != id.Type {
			return outcome{}, errNoPlace
		}
		if err := u.checkModerator(viewer); err != nil {
			return outcome{}, err
		}
		before := *u.place
		assign(&u.place.Title, update.Title)
		assign(&u.place.IsLocked, update.IsLocked)
		assign(&u.place.SlowModeSeconds, update.SlowModeSeconds)
		assign(&u.place.RequiresApproval, update.RequiresApproval)
		if *u.place != before {
			u.emit(domain.Event{Kind: domain.EventPlaceUpdated})
		}
		return outcome{}, nil
	}
	_, err = s.moderate(ctx, change{place: domain.PlaceID(id.Owner), missing: errNoPlace, by: viewer, apply: apply})
	return err
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// SetPinned pins a reply or a comment. Unpinning one that is not pinned changes nothing.
func (s *Service) SetPinned(ctx context.Context, id domain.GlobalID, pinned bool) error {
	viewer, err := signedIn(ctx)
	if err != nil {
		return err
	}
	_, err = s.moderate(ctx, changeTo(id, viewer, func(_ context.Context, u *unit, message *domain.Message) (outcome, error) {
		switch err := u.checkModerator(viewer); {
		case err != nil:
			return outcome{}, err
		case pinned && message.IsDeleted:
			return outcome{}, errNoMessage
		case pinned && message.Held:
			return outcome{}, domain.Invalid("messageId", "is held: approve it first")
		case pinned:
			u.pin(message.Number)
		case u.place.Pinned == message.Number:
			u.pin(0)
		}
		return outcome{}, nil
	}))
	return err
}

func (u *unit) pin(number int64) {
	if u.place.Pinned != number {
		u.place.Pinned = number
		u.emit(domain.Event{Kind: domain.EventPlaceUpdated})
	}
}

func (u *unit) checkModerator(viewer domain.Viewer) error {
	if !viewer.Moderates(u.place) {
		return errNotModerator
	}
	return u.checkBans(viewer)
}
