package engine

import (
	"bytes"
	"hash/maphash"
	"sync/atomic"
	"unique"
)

// Question is a request as it came over HTTP, so that a repeat is recognised without being parsed.
type Question struct {
	// Text is only borrowed: the engine copies what it keeps.
	Text  []byte
	IsGet bool
	// Guests are all alike, so they share even what depends on the viewer.
	ByGuest bool
}

// Request parses the question.
func (q Question) Request() (Request, error) {
	if q.IsGet {
		return ParseQueryString(string(q.Text))
	}
	return ParseJSON("request", q.Text)
}

var questionSeed = maphash.MakeSeed()

// hash may be the same for two questions that differ.
func (q Question) hash() uint64 {
	type parts struct {
		text           uint64
		isGet, byGuest bool
	}
	return maphash.Comparable(questionSeed, parts{maphash.Bytes(questionSeed, q.Text), q.IsGet, q.ByGuest})
}

// keptQuestion is a copy of a Question. Most differ only in their variables, and share the text that comes before those.
type keptQuestion struct {
	start          unique.Handle[string]
	rest           string
	isGet, byGuest bool
}

func (q Question) keep() keptQuestion {
	cut := max(0, bytes.LastIndex(q.Text, []byte("variables")))
	return keptQuestion{start: unique.Make(string(q.Text[:cut])), rest: string(q.Text[cut:]), isGet: q.IsGet, byGuest: q.ByGuest}
}

// size counts the start too, since it may be shared with no other.
func (k keptQuestion) size() int { return len(k.start.Value()) + len(k.rest) }

func (k keptQuestion) is(q Question) bool {
	if q.IsGet != k.isGet || q.ByGuest != k.byGuest || len(q.Text) != k.size() {
		return false
	}
	start := k.start.Value()
	return string(q.Text[:len(start)]) == start && string(q.Text[len(start):]) == k.rest
}

func (k keptQuestion) request() (Request, error) {
	return Question{Text: []byte(k.start.Value() + k.rest), IsGet: k.isGet}.Request()
}

// askedBefore remembers the hashes of recent questions. Many are asked only once, as when a crowd pages
// through a room's history, and keeping their answers would cost time and push out those that are used.
type askedBefore [1 << 16]atomic.Uint64

// note reports whether a hash was noted before. It may have forgotten.
func (a *askedBefore) note(hash uint64) bool {
	// With two slots, two questions that meet in one do not hide each other for ever.
	size := uint64(len(a))
	first, second := &a[hash%size], &a[hash/size%size]
	wasNoted := first.Load() == hash || second.Load() == hash
	first.Store(hash)
	second.Store(hash)
	return wasNoted
}
