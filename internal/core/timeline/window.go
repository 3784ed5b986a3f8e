package timeline

import (
	"slices"
	"sync"

	"github.com/parley/parley/internal/domain"
)

// messageOverhead is about the memory of a kept message beside its text.
const messageOverhead = 288

// window is the messages of one place that a node has in memory, as they are at one version of the place.
//
// A small post's window is the whole post. A room's is its newest comments, and moves on with the room's events.
// A large post's has no lists, but only the messages and the pages that were read. It is safe for concurrent use.
type window struct {
	// capacity is the most comments that a room's window holds. It is zero for a post.
	capacity int

	mu       sync.RWMutex
	version  domain.Version
	size     int
	byNumber map[int64]*domain.Message
	// listed has every listed message from floor on, of total in all. The floor is End in a window without lists.
	listed []*domain.Message
	floor  domain.Position
	total  int
	// roots and conversations are a small post's. Like listed, each list is in time order.
	roots         []*domain.Message
	conversations map[int64][]*domain.Message
	// pages are a large post's. pagesSize is their part of size.
	pages     map[pageKey]domain.Excerpt
	pagesSize int
}

type pageKey struct {
	timeline domain.Timeline
	slice    domain.Slice
}

func newWindow(version domain.Version, expected int) *window {
	return &window{version: version, size: messageOverhead, floor: domain.End, byNumber: make(map[int64]*domain.Message, expected)}
}

// newPostWindow takes a post, all of its listed replies, and the deleted roots of its conversations.
func newPostWindow(version domain.Version, messages []*domain.Message) *window {
	w := newWindow(version, len(messages))
	w.floor = domain.Start
	w.conversations = map[int64][]*domain.Message{}
	slices.SortFunc(messages, byTime)
	for _, m := range messages {
		w.index(m)
		if m.Listed() {
			w.listed = append(w.listed, m)
			w.conversations[m.Root] = append(w.conversations[m.Root], m)
		}
		if m.ThreadSize > 0 {
			w.roots = append(w.roots, m)
		}
	}
	w.total = len(w.listed)
	return w
}

// newRoomWindow takes the newest comments of a room that lists total in all.
func newRoomWindow(version domain.Version, newest []*domain.Message, total, capacity int) *window {
	w := newWindow(version, len(newest))
	w.capacity = capacity
	w.total = total
	w.listed = newest
	slices.SortFunc(newest, byTime)
	for _, m := range newest {
		w.index(m)
	}
	if len(newest) == total {
		w.floor = domain.Start
	} else if len(newest) > 0 {
		w.floor = newest[0].Position()
	}
	return w
}

func byTime(a, b *domain.Message) int { return a.Position().Compare(b.Position()) }

// rank counts the messages of a list that come before a position.
func rank(list []*domain.Message, position domain.Position) int {
	count, _ := slices.BinarySearchFunc(list, position, func(m *domain.Message, p domain.Position) int { return m.Position().Compare(p) })
	return count
}

func (w *window) index(m *domain.Message) {
	w.byNumber[m.Number] = m
	w.size += messageOverhead + m.TextSize()
}

func (w *window) unindex(m *domain.Message) {
	delete(w.byNumber, m.Number)
	w.size -= messageOverhead + m.TextSize()
}

func (w *window) weight() int {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.size
}

func (w *window) currentVersion() domain.Version {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.version
}

// message returns nil for one that the window lacks.
func (w *window) message(number int64) *domain.Message {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.byNumber[number]
}

// excerpt returns nil if some of the slice may lie before the floor. It cannot order by likes.
func (w *window) excerpt(t domain.Timeline, slice domain.Slice) *domain.Excerpt {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if page, found := w.pages[pageKey{t, slice}]; found {
		page.Entries = slices.Clone(page.Entries) // Its reader sorts them.
		return &page
	}
	list, total := w.list(t)
	cut := rank(list, slice.Cut)
	belowEnd := cut - slice.Skip
	belowStart := belowEnd - slice.Below
	isWhole := w.floor == domain.Start
	if !isWhole && (w.floor == domain.End || belowStart < 0 || slice.Cut.Compare(w.floor) < 0) {
		return nil
	}
	below := list[max(0, belowStart):max(0, belowEnd)]
	above := list[cut:min(cut+slice.Above, len(list))]
	return &domain.Excerpt{Version: w.version, Total: total, Entries: domain.Entries(slices.Concat(below, above))}
}

func (w *window) list(t domain.Timeline) (list []*domain.Message, total int) {
	switch t.Kind {
	case domain.Conversations, domain.MostLiked:
		list = w.roots
	case domain.Conversation:
		list = w.conversations[t.Root]
	case domain.Descendants:
		list = slices.DeleteFunc(slices.Clone(w.conversations[t.Root]), (*domain.Message).IsRoot)
	case domain.AllMessages:
		return w.listed, w.total
	}
	return list, len(list)
}

// countBefore returns how many listed messages the place has before a position, if the window reaches that far back.
func (w *window) countBefore(position domain.Position) (count int, isKnown bool) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	notBefore := len(w.listed) - rank(w.listed, position)
	return w.total - notBefore, position.Compare(w.floor) >= 0
}

// remember adds a large post's message that was read after the post stood at a version.
// It leaves out a held one, which changes without an event.
func (w *window) remember(version domain.Version, m *domain.Message) {
	const maxSize = 8 << 10
	w.mu.Lock()
	defer w.mu.Unlock()
	fits := m.TextSize() <= maxSize && w.size < maxWindowSize
	if fits && version == w.version && !m.Held && !m.IsDeleted && w.byNumber[m.Number] == nil {
		w.index(m)
	}
}

// rememberPage adds a page of a large post, if it shows the window's version.
func (w *window) rememberPage(t domain.Timeline, slice domain.Slice, page domain.Excerpt) {
	const maxPagesSize = 1 << 20
	key := pageKey{t, slice}
	size := messageOverhead*(1+len(page.Entries)) + page.TextSize()
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, isKnown := w.pages[key]; isKnown || page.Version != w.version || size > maxPagesSize {
		return
	}
	// A crawler may have filled it. The pages that many read come back at once.
	if w.pages == nil || w.pagesSize+size > maxPagesSize {
		w.size -= w.pagesSize
		w.pagesSize = 0
		w.pages = map[pageKey]domain.Excerpt{}
	}
	page.Entries = slices.Clone(page.Entries)
	w.pages[key] = page
	w.pagesSize += size
	w.size += size
}

// follow moves a room's window on by events, for as long as they come in order and carry all that they changed.
func (w *window) follow(epoch int64, events []domain.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, event := range events {
		if epoch != w.version.Epoch || event.Seq != w.version.Head+1 {
			continue
		}
		carriesOne := len(event.Messages) == 1 && len(event.Carried) == 1 && event.Carried[0].Listed()
		switch {
		case event.Kind == domain.EventMessageAdded && carriesOne:
			w.put(event.Carried[0])
			w.total++
		case event.Kind == domain.EventMessageUpdated && carriesOne:
			w.put(event.Carried[0])
		case event.Kind != domain.EventPlaceUpdated:
			return
		}
		w.version.Head = event.Seq
	}
}

// catchUp moves a room's window on by what SQL says has changed.
func (w *window) catchUp(change *domain.PlaceChange) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.version.Head < change.From || !change.Place.Covers(w.version) {
		return
	}
	for _, m := range change.Messages {
		w.put(m)
	}
	w.version = change.Place.Version
	w.total = change.Place.MessageCount
}

// put adds, replaces or removes a comment. It may belong anywhere in the list, since an old one can be restored.
func (w *window) put(m *domain.Message) {
	if old := w.byNumber[m.Number]; old != nil {
		at := rank(w.listed, old.Position())
		w.listed = slices.Delete(w.listed, at, at+1)
		w.unindex(old)
	}
	if m.Listed() && m.Position().Compare(w.floor) >= 0 {
		w.listed = slices.Insert(w.listed, rank(w.listed, m.Position()), m)
		w.index(m)
	}
	for len(w.listed) > w.capacity || w.size > maxWindowSize {
		oldest := w.listed[0]
		w.unindex(oldest)
		w.floor = oldest.Position().Next()
		w.listed[0] = nil
		w.listed = w.listed[1:]
	}
}
