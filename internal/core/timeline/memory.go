package timeline

import (
	"context"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/batch"
	"github.com/parley/parley/internal/lib/budget"
	"github.com/parley/parley/internal/lib/memo"
	"github.com/parley/parley/internal/storage/store"
)

const (
	maxWindowsMemory = 16 << 20
	maxWindowSize    = 6 << 20
	// windowIdleTime is short, since a page whose answer is kept needs no window.
	windowIdleTime = 10 * time.Second

	// A post with this many replies is read whole for about the cost of its first page of conversations.
	maxSmallReplies = 128
	// maxSmallLoad is the most replies that one request has read whole.
	maxSmallLoad = 1024
)

// memory keeps the node's windows. It reads a small post whole, in a statement that concurrent requests share:
// most posts are small, and a page of one would else take a statement for each level.
type memory struct {
	db         *store.Store
	smallLimit int
	windows    memo.Cache[domain.PlaceID, *window]
	loads      *batch.Keyed[domain.PlaceID, *window]
}

func newMemory(db *store.Store, cacheWindow int, timeout time.Duration) *memory {
	// An operator who wants only a little of each place in Redis wants even fewer posts read whole.
	m := &memory{db: db, smallLimit: min(maxSmallReplies, cacheWindow/4)}
	m.windows = memo.NewWeighed(memo.Limits{Size: maxWindowsMemory, Idle: windowIdleTime}, func(_ domain.PlaceID, w *window) int { return w.weight() })
	m.loads = batch.NewKeyed(timeout, m.loadPosts)
	return m
}

func (m *memory) isSmallPost(place *domain.Place) bool {
	return place.Kind == domain.PlacePost && place.MessageCount <= m.smallLimit
}

func (m *memory) isLargePost(place *domain.Place) bool {
	return place.Kind == domain.PlacePost && !m.isSmallPost(place)
}

// current returns the windows that are at least as new as their places. If it may, it first reads the small posts that have none.
func (m *memory) current(ctx context.Context, places []*domain.Place, mayLoad bool) (map[domain.PlaceID]*window, error) {
	windows := make(map[domain.PlaceID]*window, len(places))
	var missing []domain.PlaceID
	missingReplies := 0
	for _, place := range places {
		w, found := m.windows.Get(place.ID)
		if found && w.currentVersion().Covers(place.Version) {
			windows[place.ID] = w
		} else if m.isSmallPost(place) {
			missing = append(missing, place.ID)
			missingReplies += place.MessageCount
		}
	}
	if !mayLoad || missingReplies > maxSmallLoad {
		return windows, nil
	}
	loaded, err := m.loads.Get(ctx, missing)
	for _, id := range missing {
		if w := loaded[id]; w != nil {
			windows[id] = w
		}
	}
	return windows, err
}

func (m *memory) loadPosts(ctx context.Context, ids []domain.PlaceID) (map[domain.PlaceID]*window, error) {
	ctx, spending := budget.Alone(ctx)
	defer spending.Close()
	posts, err := m.db.WholePosts(ctx, ids)
	if domain.CodeOf(err) == domain.CodeTooComplex {
		return nil, nil // Each caller reads just what it needs.
	}
	windows := make(map[domain.PlaceID]*window, len(posts))
	for id, post := range posts {
		w := newPostWindow(post.Version, post.Messages)
		if w.total < post.Replies {
			// Some replies were too large to read. An empty window keeps the next reader from trying again.
			w = newWindow(post.Version, 0)
		}
		windows[id] = w
		m.windows.Set(id, w)
	}
	return windows, err
}

// remember keeps a large post's messages until the post changes. Every page of such a post
// starts from a few of them: the post itself, a linked reply, or a conversation's root.
func (m *memory) remember(post *domain.Place, messages map[domain.MessageID]*domain.Message) {
	w := m.windowOf(post)
	for id, message := range messages {
		if id.Place == post.ID {
			w.remember(post.Version, message)
		}
	}
	m.windows.Set(post.ID, w)
}

// rememberPage keeps a page of a large post until the post changes.
func (m *memory) rememberPage(r *read) {
	w := m.windowOf(r.Place)
	w.rememberPage(r.Timeline, r.Window.Slice(), *r.excerpt)
	m.windows.Set(r.Place.ID, w)
}

// windowOf returns a large post's window, or a new one if the post has changed.
func (m *memory) windowOf(post *domain.Place) *window {
	w, found := m.windows.Get(post.ID)
	if !found || !w.currentVersion().Covers(post.Version) {
		return newWindow(post.Version, 0)
	}
	return w
}
