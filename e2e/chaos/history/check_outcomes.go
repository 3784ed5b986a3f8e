package history

import (
	"fmt"
	"slices"
)

// checkOutcome holds a write's answer to the rules: what was forbidden throughout must be refused,
// and nothing is refused without a reason.
func (c *checker) checkOutcome(w Write) {
	var about []*message
	if msg := c.messages[w.Message]; msg != nil {
		about = append(about, msg)
	}
	bars := c.bars(w)
	switch {
	case w.Refusal == "" && slices.ContainsFunc(bars, func(bar life) bool { return bar.throughout(w.Span) }):
		c.report(Stale, w.Span, fmt.Sprintf("%q got past a ban, a block or a deletion", w), about...)
	case w.Refusal != "" && !slices.ContainsFunc(bars, func(bar life) bool { return bar.possiblyDuring(w.Span) }):
		c.report(Unexpected, w.Span, fmt.Sprintf("%q was refused for no reason", w), about...)
	case w.Refusal == "" && w.Result.ID != "":
		c.shown(w.Result, w.Span, "the answer to "+string(w.Action))
	}
}

// bars returns the periods in which the write is to be refused. One that may never have begun only excuses a refusal.
func (c *checker) bars(w Write) []life {
	var bars []life
	from := func(when Span) { bars = append(bars, life{when, neverHappened}) }
	msg := c.messages[w.Message]
	writesText := w.Action == Send || w.Action == Edit || w.Action == Unmention
	for _, ousting := range c.oustings[w.Actor] {
		if ousting.Action == Erase || writesText && ousting.covers(msg) {
			from(ousting.effect())
		} else {
			from(ousting.effect().perhaps())
		}
	}
	switch {
	case w.Action == Block || w.Action == Unblock:
		for _, ousting := range c.oustings[w.Target] {
			if ousting.Action == Erase {
				from(ousting.effect())
			}
		}
	case w.Action == Send && msg.To != "":
		bars = append(bars, c.block(msg.To, w.Actor))
	case w.Action == Send && msg.Parent != 0:
		from(c.messages[msg.Parent].listed.ends.perhaps())
	case w.Action == Edit || w.Action == Unmention:
		from(msg.listed.ends)
		bars = append(bars, c.editBars(msg)...)
	case w.Action == ReadOne || w.Action == ReadThrough:
		from(msg.listed.ends.or(msg.unmentioned).perhaps())
	case w.Action != Send && msg != nil:
		from(msg.listed.ends.perhaps())
	}
	return bars
}

// editBars are the periods in which an edit would get past approval or a block.
func (c *checker) editBars(msg *message) []life {
	switch {
	case msg.Held:
		return []life{{msg.listed.begins, neverHappened}}
	case msg.To != "":
		return []life{c.block(msg.To, msg.author)}
	}
	return nil
}
