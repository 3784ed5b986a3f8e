package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// undatedLife is how long before its expiry a token without iat counts as issued: so long that it outranks none with one.
const undatedLife = 365 * 24 * time.Hour

// SignIn finds or makes the user of a verified token, and brings their profile up to that token.
func (s *Service) SignIn(ctx context.Context, identity domain.Identity) (domain.Viewer, error) {
	user, err := s.db.UserBySubject(ctx, identity.Subject)
	if err != nil {
		return domain.Viewer{}, err
	}
	if user == nil {
		user, err = s.saveProfile(ctx, identity, profileOf(identity, nil))
	} else {
		user, err = s.signInKnown(ctx, identity, user)
	}
	if err != nil {
		return domain.Viewer{}, err
	}
	return domain.Viewer{ID: user.ID, Role: identity.Role, ExpiresAt: identity.ExpiresAt}, nil
}

// signInKnown does without the token's profile if it cannot be saved, so that a full disk does not stop reads.
func (s *Service) signInKnown(ctx context.Context, identity domain.Identity, known *domain.User) (*domain.User, error) {
	if profile := profileOf(identity, known); !identity.NoProfile && supersedes(profile, known) {
		// A write that hangs must leave time for the request itself.
		saving, cancel := context.WithTimeout(ctx, s.config.Timeout/2)
		defer cancel()
		user, err := s.saveProfile(saving, identity, profile)
		if err == nil || errors.Is(err, access.ErrErased) {
			return user, err
		}
		s.log.WarnContext(ctx, "a profile could not be updated", "error", err)
	}
	_, err := checkErasure(ctx, s.db.Reader, identity)
	return known, err
}

// profileOf returns the profile that a token gives its user, who is nil if new.
func profileOf(identity domain.Identity, known *domain.User) *domain.User {
	id := domain.UserID(domain.RandomID())
	name := domain.MadeUpName(id)
	if known != nil {
		name = known.Name
	}
	if identity.NoProfile {
		return &domain.User{ID: id, Subject: identity.Subject, Name: name} // Undated, so that any token with a profile replaces it.
	}
	return &domain.User{
		ID: id, Subject: identity.Subject, Name: cmp.Or(identity.Name, name), AvatarURL: identity.AvatarURL, ProfileURL: identity.ProfileURL,
		ProfileAt: cmp.Or(identity.IssuedAt, min(identity.ExpiresAt.Add(-undatedLife), domain.TimeOf(time.Now()))),
	}
}

// supersedes lets the last one seen win among tokens of the same second.
func supersedes(profile, known *domain.User) bool {
	if profile.ProfileAt != known.ProfileAt {
		return profile.ProfileAt > known.ProfileAt
	}
	return profile.Name != known.Name || or(profile.AvatarURL, "") != or(known.AvatarURL, "") || or(profile.ProfileURL, "") != or(known.ProfileURL, "")
}

func (s *Service) saveProfile(ctx context.Context, identity domain.Identity, profile *domain.User) (user *domain.User, err error) {
	err = s.commits.Run(ctx, domain.Server, func(tx *commit.Tx) error {
		// Saving comes first: it waits for an erasure in flight, which the check then sees.
		if err := tx.SaveProfile(ctx, profile); err != nil {
			return err
		}
		erasure, err := checkErasure(ctx, tx.Reader, identity)
		if err != nil {
			return err
		}
		if user, err = tx.UserBySubject(ctx, identity.Subject); err != nil || erasure == nil {
			return err
		}
		return tx.InheritBans(ctx, erasure.UserID, user.ID)
	})
	if err == nil {
		s.profiles.cached.Invalidate(user.ID)
	}
	return user, err
}

// checkErasure refuses a token that cannot show it was issued after its subject's erasure.
func checkErasure(ctx context.Context, db store.Reader, identity domain.Identity) (*store.Erasure, error) {
	erasure, err := db.Erasure(ctx, identity.Subject)
	if erasure != nil && identity.IssuedAt <= erasure.ErasedAt {
		return nil, access.ErrErased
	}
	return erasure, err
}
