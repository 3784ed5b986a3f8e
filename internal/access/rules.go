// Package access decides who may read, write and moderate.
//
// Every way to a message passes through it: a read needs a Readable, a subscription a Grant, and the commit
// engine asks CanOpen before it applies a write. The functions of this file are the rules, and read nothing.
package access

import "github.com/parley/parley/internal/domain"

// The refusals that do not depend on a place.
var (
	ErrGuest        = domain.Errorf(domain.CodeUnauthenticated, "sign in first")
	ErrErased       = domain.Errorf(domain.CodeUnauthenticated, "this token's user has been erased")
	errNotModerator = domain.Errorf(domain.CodeForbidden, "only a moderator may do this")
	errNotAdmin     = domain.Errorf(domain.CodeForbidden, "only an admin may do this")
)

// isPublic reports whether everyone may read the place.
func isPublic(place *domain.Place) bool {
	return place.Kind == domain.PlacePost || place.Kind == domain.PlaceRoom
}

// CanOpen reports whether the viewer may read the place.
func CanOpen(v domain.Viewer, place *domain.Place) bool {
	return isPublic(place) || v.SignedIn() && (v.ID == place.Owner || v.ID == place.Peer)
}

// Sees reports whether the viewer may read a message of the place.
func Sees(v domain.Viewer, message *domain.Message, place *domain.Place) bool {
	if message.Held {
		return Moderates(v, place) || v.SignedIn() && v.ID == message.Author
	}
	return CanOpen(v, place)
}

// SeesSubject reports whether the viewer may read a user's subject.
func SeesSubject(v domain.Viewer, user domain.UserID) bool { return v.ID == user || v.IsAdmin() }

// SeesOwnReports reports whether the viewer may read and clear the reports of their own messages.
func SeesOwnReports(v domain.Viewer) bool { return v.ModeratesSite() }

// Moderates reports whether the viewer moderates the place, unless a ban stops them. Nobody moderates a chat.
func Moderates(v domain.Viewer, place *domain.Place) bool {
	return place.Kind != domain.PlaceChat && v.SignedIn() && (v.ModeratesSite() || v.ID == place.Owner)
}

// IsScreened reports whether slow mode, approval and blocked words apply to the viewer in the place.
func IsScreened(v domain.Viewer, place *domain.Place) bool {
	return place.Kind != domain.PlaceChat && !Moderates(v, place)
}

// StoppedBy returns the longest of the viewer's bans that binds them in a place, or nil. A ban in one
// place does not bind the site's moderators, and no ban binds an admin.
func StoppedBy(v domain.Viewer, bans []*domain.Ban, place domain.PlaceID) (longest *domain.Ban) {
	for _, ban := range bans {
		binds := ban.Place == 0 && !v.IsAdmin() || ban.Place == place && !v.ModeratesSite()
		if binds && (longest == nil || ban.Outlasts(longest)) {
			longest = ban
		}
	}
	return longest
}

// CheckBans refuses a viewer whom one of their bans binds in a place.
func CheckBans(v domain.Viewer, bans []*domain.Ban, place domain.PlaceID) error {
	if ban := StoppedBy(v, bans, place); ban != nil {
		return ban.Refusal()
	}
	return nil
}

// RequireAdmin refuses an input that only admins may give.
func RequireAdmin(v domain.Viewer, input string) error {
	if v.IsAdmin() {
		return nil
	}
	return domain.Errorf(domain.CodeForbidden, "only an admin may set %s", input)
}

// CheckEditor refuses a viewer who may not change the message's content.
func CheckEditor(v domain.Viewer, message *domain.Message) error {
	switch {
	case message.TrustedData != "" && !v.IsAdmin():
		return domain.Errorf(domain.CodeForbidden, "only an admin may edit a message that has trustedData")
	case message.TrustedData == "" && message.Author != v.ID:
		return domain.Errorf(domain.CodeForbidden, "only its author may edit a message")
	}
	return nil
}

// CheckWriter refuses a viewer who may neither add nor edit a message in the place.
func CheckWriter(v domain.Viewer, bans []*domain.Ban, place *domain.Place) error {
	if err := CheckBans(v, bans, place.ID); err != nil {
		return err
	}
	if place.IsLocked && !Moderates(v, place) {
		return domain.Errorf(domain.CodeForbidden, "this %s is locked", place.Kind.Type())
	}
	return nil
}

// CheckModerator refuses a viewer who may not moderate the place now.
func CheckModerator(v domain.Viewer, bans []*domain.Ban, place *domain.Place) error {
	if !Moderates(v, place) {
		return errNotModerator
	}
	return CheckBans(v, bans, place.ID)
}
