package archive

import (
	"hash/maphash"

	"github.com/parley/parley/internal/domain"
)

// rehearsal remembers the keys of what a dry run would have written, so that later records find it.
// It is nil, and remembers nothing, in a real run.
type rehearsal map[uint64]struct{}

var rehearsalSeed = maphash.MakeSeed()

// heldKey is the key of a message's being held.
func heldKey(ref messageRef) any { return [2]any{"held", ref} }

// timeKey is the key of when a message was written.
func timeKey(ref messageRef, at domain.Time) any { return [2]any{at, ref} }

func (r rehearsal) active() bool { return r != nil }

func (r rehearsal) remember(key any) {
	if r.active() {
		r[maphash.Comparable(rehearsalSeed, key)] = struct{}{}
	}
}

func (r rehearsal) has(key any) bool {
	if !r.active() {
		return false
	}
	_, found := r[maphash.Comparable(rehearsalSeed, key)]
	return found
}
