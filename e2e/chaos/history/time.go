package history

import (
	"fmt"
	"math"
	"time"
)

// Time is measured from the start of the run, on the one clock that all clients share.
type Time = time.Duration

// Never is later than everything.
const Never Time = math.MaxInt64

// Span is when something took effect, as well as a client can tell: at some instant between
// the start of a request and its answer. An End of Never means that it may not have happened.
type Span struct{ Start, End Time }

var neverHappened = Span{Never, Never}

func (s Span) String() string {
	return fmt.Sprintf("%.4f-%.4fs", s.Start.Seconds(), s.End.Seconds())
}

func (s Span) certain() bool { return s.End != Never }

func (s Span) possible() bool { return s.Start != Never }

func (s Span) precedes(other Span) bool { return s.End < other.Start }

// or is when the first of two changes happened.
func (s Span) or(other Span) Span { return Span{min(s.Start, other.Start), min(s.End, other.End)} }

// perhaps is a change that may have happened in s, or not at all.
func (s Span) perhaps() Span { return Span{s.Start, Never} }

// life is how long something held: a message was listed, a like counted, a block applied.
// Nearly every check has one form: a read must show what held throughout it,
// and must not show what could not have held at any point during it.
type life struct{ begins, ends Span }

var unborn = life{neverHappened, neverHappened}

func (l life) throughout(read Span) bool { return l.begins.precedes(read) && read.precedes(l.ends) }

func (l life) possiblyDuring(read Span) bool {
	return l.begins.Start <= read.End && !l.ends.precedes(read)
}

// bounds are the least and the most that a count may truthfully be.
type bounds struct{ least, most int }

func (b *bounds) include(surely, possibly bool) {
	if surely {
		b.least++
	}
	if possibly {
		b.most++
	}
}

func (b *bounds) allow(count int) bool { return b.least <= count && count <= b.most }
