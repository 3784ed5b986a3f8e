package answer

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/access"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// read takes the viewers of each template. It sends only the statements that some blank needs.
func (f *Filler) read(ctx context.Context, readers map[*Template][]domain.Viewer) (*Facts, error) {
	var messages []domain.MessageID
	for t := range readers {
		messages = append(messages, t.messages...)
	}
	slices.SortFunc(messages, domain.MessageID.Compare)
	counts, err := f.db.LikeCounts(ctx, slices.Compact(messages))
	if err != nil {
		return nil, err
	}
	facts, n := &Facts{counted: make(map[*Template]*counted, len(readers))}, newNeeds()
	for t, viewers := range readers {
		facts.counted[t] = t.withCounts(counts)
		n.addLikes(t, viewers, counts)
		n.addBansAndSlowMode(t, viewers)
	}
	if err := facts.readLikes(ctx, f.db, n); err != nil {
		return nil, err
	}
	return facts, facts.readBansAndSlowMode(ctx, f.db, n)
}

// needs is what has to be read about viewers.
type needs struct {
	likers map[domain.PlaceID]*store.LikeQuery
	// The bans of these users in these places.
	users  []domain.UserID
	places []domain.PlaceID
	slowed map[store.Writer]bool
}

func newNeeds() *needs {
	return &needs{likers: map[domain.PlaceID]*store.LikeQuery{}, slowed: map[store.Writer]bool{}}
}

// addLikes passes over the messages that nobody likes, such as every new one.
func (n *needs) addLikes(t *Template, viewers []domain.Viewer, counts map[domain.MessageID]int) {
	var places []domain.PlaceID
	for _, id := range t.messages {
		if !t.showsLiked || counts[id] == 0 {
			continue
		}
		r := n.likers[id.Place]
		if r == nil {
			r = &store.LikeQuery{Place: id.Place, First: id.Number}
			n.likers[id.Place] = r
		}
		if r.First, r.Last = min(r.First, id.Number), max(r.Last, id.Number); !slices.Contains(places, id.Place) {
			places, r.Users = append(places, id.Place), appendSignedIn(r.Users, viewers)
		}
	}
}

func (n *needs) addBansAndSlowMode(t *Template, viewers []domain.Viewer) {
	if len(t.unbanned) > 0 {
		n.users, n.places = appendSignedIn(n.users, viewers), append(n.places, t.unbanned...)
	}
	for _, i := range t.others {
		blank := t.blanks[i]
		for _, viewer := range viewers {
			switch {
			case !viewer.SignedIn():
			case blank.kind == canModerate && access.Moderates(viewer, blank.place):
				n.users, n.places = append(n.users, viewer.ID), append(n.places, blank.place.ID)
			case blank.kind == canWriteAt && isSlowed(viewer, blank.place):
				n.slowed[store.Writer{UserID: viewer.ID, Place: blank.place.ID}] = true
			}
		}
	}
}

func appendSignedIn(users []domain.UserID, viewers []domain.Viewer) []domain.UserID {
	for _, viewer := range viewers {
		if viewer.SignedIn() {
			users = append(users, viewer.ID)
		}
	}
	return users
}

func (f *Facts) readLikes(ctx context.Context, db *store.Store, n *needs) error {
	var queries []store.LikeQuery
	for _, r := range n.likers {
		r.Users = domain.Distinct(r.Users)
		queries = append(queries, *r)
	}
	likes, err := db.LikesBy(ctx, queries)
	f.likes = map[domain.UserID]map[domain.MessageID]bool{}
	for _, like := range likes {
		if f.likes[like.UserID] == nil {
			f.likes[like.UserID] = map[domain.MessageID]bool{}
		}
		f.likes[like.UserID][like.MessageID] = true
	}
	return err
}

func (f *Facts) readBansAndSlowMode(ctx context.Context, db *store.Store, n *needs) error {
	bans, err := db.Bans(ctx, domain.Distinct(n.users), domain.Distinct(n.places)...)
	f.bans = map[domain.UserID][]*domain.Ban{}
	for _, ban := range bans {
		f.bans[ban.UserID] = append(f.bans[ban.UserID], ban)
	}
	if err != nil || len(n.slowed) == 0 {
		return err
	}
	if f.lastNumbers, err = db.LastNumbers(ctx, slices.Collect(maps.Keys(n.slowed))); err != nil {
		return err
	}
	site, err := db.Site(ctx)
	f.now = site.Now
	return err
}
