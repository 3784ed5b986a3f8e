package api

import (
	"slices"
	"time"
)

// An entry is what the model knows of a message or a conversation. A timeline keeps the deleted ones,
// since their cursors still name a position.
type entry struct {
	id, cursor, body string
	at               time.Time
	gone             bool
}

type timeline []*entry

func (tl timeline) remaining() timeline {
	return slices.DeleteFunc(slices.Clone(tl), func(e *entry) bool { return e.gone })
}

func (tl timeline) ids() []string    { return times(len(tl), func(i int) string { return tl[i].id }) }
func (tl timeline) bodies() []string { return times(len(tl), func(i int) string { return tl[i].body }) }

func (tl timeline) cursors() []string {
	return times(len(tl), func(i int) string { return tl[i].cursor })
}

// forward is the page of the first entries from start up to end, which are indexes into the timeline.
func (tl timeline) forward(start, end, size int) page {
	inRange := tl[start:max(start, end)].remaining()
	shown := inRange[:min(size, len(inRange))]
	return page{shown.ids(), shown.cursors(), len(tl[:start].remaining()) > 0, len(shown) < len(inRange), len(tl.remaining())}
}

// backward is forward from the other end.
func (tl timeline) backward(start, end, size int) page {
	mirrored := timeline(reversed(tl)).forward(len(tl)-end, len(tl)-start, size)
	return page{reversed(mirrored.IDs), reversed(mirrored.Cursors), mirrored.HasNext, mirrored.HasPrevious, mirrored.Total}
}

// around is the page that has half of its entries before an index, unless an end of the list is too near.
func (tl timeline) around(centre, size int) page {
	all := tl.remaining()
	start := max(0, min(len(tl[:centre].remaining())-size/2, len(all)-size))
	return all.forward(start, len(all), size)
}

// A modelConversation is listed at its root's position while any of its replies remains.
type modelConversation struct {
	*entry
	replies timeline
}
