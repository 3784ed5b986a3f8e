package answer

import (
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// Facts is what fills some templates for some viewers. It never changes.
type Facts struct {
	counted     map[*Template]*counted
	likes       map[domain.UserID]map[domain.MessageID]bool
	bans        map[domain.UserID][]*domain.Ban
	lastNumbers map[store.Writer]int64
	now         domain.Time
}

// Fill returns a template's text for a viewer, or false if they need an execution of their own.
// The Facts must have been read for both. They may be nil for a template that is complete.
func (f *Facts) Fill(t *Template, viewer domain.Viewer) ([]byte, bool) {
	if text := t.Complete(); text != nil {
		return text.Bytes, true
	}
	overrides, fits := f.overrides(t, viewer)
	if len(overrides) == 0 {
		return f.counted[t].text.Bytes, fits
	}
	return t.fill(f.counted[t].counts, overrides), true
}

func (f *Facts) overrides(t *Template, viewer domain.Viewer) (overrides []override, fits bool) {
	if !viewer.SignedIn() {
		return nil, true
	}
	bans, likes := f.bans[viewer.ID], f.likes[viewer.ID]
	if slices.ContainsFunc(t.unbanned, func(place domain.PlaceID) bool { return access.StoppedBy(viewer, bans, place) != nil }) {
		return nil, false
	}
	for _, i := range t.others {
		if value := f.valueOf(t.blanks[i].Blank, viewer); value != "" {
			overrides = append(overrides, override{blank: i, value: value})
		}
	}
	if len(likes) == 0 {
		return overrides, true
	}
	for i := range t.blanks {
		if blank := &t.blanks[i]; blank.kind == hasLiked && likes[blank.message] {
			overrides = append(overrides, override{blank: i, value: "true"})
		}
	}
	slices.SortFunc(overrides, func(a, b override) int { return a.blank - b.blank })
	return overrides, true
}

// valueOf returns "" for the usual value.
func (f *Facts) valueOf(b Blank, viewer domain.Viewer) string {
	switch {
	case b.kind == canModerate && access.Moderates(viewer, b.place) && access.StoppedBy(viewer, f.bans[viewer.ID], b.place.ID) == nil:
		return "true"
	case b.kind == canWriteAt && isSlowed(viewer, b.place):
		if at := b.place.NextWriteAt(f.lastNumbers[store.Writer{UserID: viewer.ID, Place: b.place.ID}]); at > f.now {
			return encode(at)
		}
	case b.kind == subject && access.SeesSubject(viewer, b.user.ID) && b.user.Subject != "":
		return encode(graphql.MarshalString(b.user.Subject))
	}
	return ""
}

func isSlowed(viewer domain.Viewer, place *domain.Place) bool {
	return place.SlowModeSeconds > 0 && access.IsScreened(viewer, place)
}

func encode(value graphql.Marshaler) string {
	var text strings.Builder
	value.MarshalGQL(&text)
	return text.String()
}
