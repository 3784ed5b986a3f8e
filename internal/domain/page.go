package domain

import "slices"

// Slice is what to fetch for a window: the Below items nearest before Cut, once Skip of them are
// passed over, and the Above items nearest from Cut on. Every way of paging comes down to one.
type Slice struct {
	Cut                Position
	Skip, Below, Above int
}

// downward reports whether the page is taken from the high end of its range.
func (w Window) downward() bool { return w.Descending != w.Backward }

// Slice asks for one item more than the page on each side, to learn whether there are more.
func (w Window) Slice() Slice {
	ahead, behind := w.Size+1, 1
	if w.Centred {
		behind = ahead
	}
	slice := Slice{Cut: w.Low, Below: behind, Above: ahead}
	if w.downward() {
		slice = Slice{Cut: w.High, Skip: w.Skip, Below: ahead, Above: behind}
	}
	if slice.Cut == Start {
		slice.Below = 0
	}
	if slice.Cut == End || slice.Skip > 0 {
		slice.Above = 0
	}
	return slice
}

// Entry is an item at its position in a list.
type Entry[T any] struct {
	Position Position
	Item     T
}

// Entries places items that know their own position.
func Entries[T interface{ Position() Position }](items []T) []Entry[T] {
	entries := make([]Entry[T], len(items))
	for i, item := range items {
		entries[i] = Entry[T]{Position: item.Position(), Item: item}
	}
	return entries
}

// Page is a window's items, in the order shown.
type Page[T any] struct {
	Entries              []Entry[T]
	HasPrevious, HasNext bool
	// Resume, if set, is where the next page starts: further on than the last entry, as more was looked at.
	Resume Position
	// Total is the length of the whole list, and Cursor the point in its stream that the page shows.
	// Lists that follow no stream leave both zero.
	Total  int
	Cursor EventCursor
}

// Items returns the page's items without their positions.
func (p Page[T]) Items() []T {
	items := make([]T, len(p.Entries))
	for i, entry := range p.Entries {
		items[i] = entry.Item
	}
	return items
}

// Without leaves out items that have gone since the page was read. The next page still starts after all of them.
func (p Page[T]) Without(isGone func(T) bool) Page[T] {
	if len(p.Entries) > 0 {
		p.Resume = p.Entries[len(p.Entries)-1].Position
	}
	p.Entries = slices.DeleteFunc(p.Entries, func(e Entry[T]) bool { return isGone(e.Item) })
	return p
}

// Paginate makes the window's page from what was fetched for its slice, in any order. It reorders fetched.
func Paginate[T any](w Window, fetched []Entry[T]) Page[T] {
	slices.SortFunc(fetched, func(a, b Entry[T]) int { return a.Position.Compare(b.Position) })
	start, end := rank(fetched, w.Low), rank(fetched, w.High)
	if w.downward() {
		slices.Reverse(fetched)
		start, end = len(fetched)-end, len(fetched)-start
	}
	end = max(start, end)
	if w.Centred {
		// Half of the page comes from behind the centre, or more when too little lies ahead.
		start = max(0, min(start-w.Size/2, end-w.Size))
	}
	stop := min(start+w.Size, end)
	page := Page[T]{Entries: fetched[start:stop], HasPrevious: start > 0, HasNext: stop < end}
	if w.Backward {
		slices.Reverse(page.Entries)
		page.HasPrevious, page.HasNext = page.HasNext, page.HasPrevious
	}
	return page
}

// rank counts the sorted entries before a position.
func rank[T any](entries []Entry[T], position Position) int {
	count, _ := slices.BinarySearchFunc(entries, position, func(e Entry[T], p Position) int { return e.Position.Compare(p) })
	return count
}

// MapPage returns the same page with each item converted.
func MapPage[S, T any](page Page[S], convert func(S) T) Page[T] {
	entries := make([]Entry[T], len(page.Entries))
	for i, entry := range page.Entries {
		entries[i] = Entry[T]{Position: entry.Position, Item: convert(entry.Item)}
	}
	return Page[T]{Entries: entries, HasPrevious: page.HasPrevious, HasNext: page.HasNext, Resume: page.Resume, Total: page.Total, Cursor: page.Cursor}
}

// Map converts each item of a list.
func Map[S, T any](items []S, convert func(S) T) []T {
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
