package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Kind is a way to break a promise.
type Kind string

// The kinds of violation.
const (
	Lost       Kind = "lost"
	Repeated   Kind = "repeated"
	Reordered  Kind = "reordered"
	Stale      Kind = "stale"
	Miscounted Kind = "miscounted"
	Leaked     Kind = "leaked"
	Unexpected Kind = "unexpected"
)

// Violation is one answer that breaks a promise, with only the writes and faults that bear on it.
type Violation struct {
	Kind   Kind
	When   Span
	What   string
	Writes []Write
	Faults []Fault
}

func (v Violation) String() string {
	lines := []string{fmt.Sprintf("%s at %s: %s", v.Kind, v.When, v.What)}
	for _, w := range v.Writes {
		lines = append(lines, "    write "+w.String())
	}
	for _, f := range v.Faults {
		lines = append(lines, fmt.Sprintf("    fault %s %s", f.Span, f.Name))
	}
	return strings.Join(lines, "\n")
}

// Smallest describes, for each kind of violation, the one that takes the fewest writes to explain.
func Smallest(violations []Violation) string {
	byKind := map[Kind][]Violation{}
	for _, v := range violations {
		byKind[v.Kind] = append(byKind[v.Kind], v)
	}
	var pieces []string
	for _, all := range byKind {
		smallest := slices.MinFunc(all, func(a, b Violation) int {
			return cmp.Or(cmp.Compare(a.size(), b.size()), cmp.Compare(a.When.End, b.When.End))
		})
		pieces = append(pieces, fmt.Sprintf("1 of %d %s", len(all), smallest))
	}
	slices.Sort(pieces)
	return strings.Join(pieces, "\n")
}

// size ranks a violation that points at no write, such as a wrong total, after those that do.
func (v Violation) size() int { return cmp.Or(len(v.Writes), 100) }

type checker struct {
	*model
	history    *History
	byID       map[string]*message
	lists      map[string][]entry
	logs       map[string][]Event
	reminders  map[string]map[*message]reminder // by user
	violations []Violation
}

// Check returns every violation in a finished history.
func (h *History) Check() []Violation {
	c := &checker{model: newModel(h.Writes.All()), history: h, byID: map[string]*message{}}
	c.identifyMessages()
	c.lists, c.reminders, c.logs = c.expectedLists(), c.expectedReminders(), c.mergeFeeds()

	c.checkArrivalOrder()
	c.checkLogs()
	c.checkChangeLog()
	c.checkSightings()
	each(&h.Writes, c.checkOutcome)
	each(&h.Walks, c.checkWalk)
	each(&h.Lookups, c.checkLookup)
	each(&h.Views, c.checkView)
	each(&h.Inboxes, c.checkInbox)
	each(&h.Feeds, c.checkFeed)
	each(&h.Surprises, func(s Surprise) { c.report(Unexpected, s.Span, s.What) })
	return c.violations
}

func each[T any](log *Log[T], visit func(T)) {
	for _, entry := range log.All() {
		visit(entry)
	}
}

func (c *checker) report(kind Kind, when Span, what string, about ...*message) {
	v := Violation{Kind: kind, When: when, What: what}
	for _, msg := range about {
		v.Writes = append(v.Writes, msg.story...)
	}
	for _, fault := range c.history.Faults.All() {
		bears := func(s Span) bool { return !s.precedes(fault.Span) && !fault.precedes(s) }
		if bears(when) || slices.ContainsFunc(v.Writes, func(w Write) bool { return bears(w.Span) }) {
			v.Faults = append(v.Faults, fault)
		}
	}
	c.violations = append(c.violations, v)
}
