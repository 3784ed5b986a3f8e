package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// checkView holds the parts of an answer that the server fills in for each reader to what that reader did and may do.
func (c *checker) checkView(v View) {
	where := fmt.Sprintf("%s as %q saw it on %s", v.Post, v.Reader, v.Node)
	moderates := slices.Contains(c.history.Moderators.All(), Moderator{User: v.Reader, Place: v.Post})
	if v.CanModerate && !moderates {
		c.report(Leaked, v.Span, where+" has a moderator's viewerCanModerate")
	} else if moderates && !v.CanModerate {
		c.report(Lost, v.Span, where+" denies that they moderate it")
	}
	for _, reply := range v.Replies {
		if msg := c.shown(reply.Item, v.Span, where); msg != nil {
			c.checkLikeCount(msg, reply.Likes, v.Span, where)
			c.checkOwn(msg, "like", cmp.Or(msg.likes[v.Reader], unborn), reply.HasLiked, v.Span, where)
			c.checkReactions(msg, reply.Reactions, v, where)
		}
	}
}

func (c *checker) checkReactions(msg *message, shown map[string]ViewedReaction, v View, where string) {
	if shown == nil {
		return
	}
	byEmoji := map[string][]life{}
	for emoji := range shown {
		byEmoji[emoji] = nil
	}
	for reaction, given := range msg.reactions {
		byEmoji[reaction.target] = append(byEmoji[reaction.target], given)
	}
	for emoji, given := range byEmoji {
		c.checkCount(msg, emoji, given, shown[emoji].Count, v.Span, where)
		c.checkOwn(msg, emoji, cmp.Or(msg.reactions[pair{v.Reader, emoji}], unborn), shown[emoji].IsOwn, v.Span, where)
	}
}

// checkOwn is for a reader's like or reaction.
func (c *checker) checkOwn(msg *message, what string, given life, shown bool, read Span, where string) {
	switch {
	case !shown && msg.surelyHas(given, read):
		c.report(Lost, read, fmt.Sprintf("%s lacks their %s of %s", where, what, msg.tag), msg)
	case shown && given.ends.precedes(read):
		c.report(Stale, read, fmt.Sprintf("%s still has their %s of %s", where, what, msg.tag), msg)
	case shown && !given.possiblyDuring(read):
		c.report(Leaked, read, fmt.Sprintf("%s has a %s of %s that is not theirs", where, what, msg.tag), msg)
	}
}

func (c *checker) checkLikeCount(msg *message, shown int, read Span, where string) {
	c.checkCount(msg, "likes", slices.Collect(maps.Values(msg.likes)), shown, read, where)
}

func (c *checker) checkCount(msg *message, what string, given []life, shown int, read Span, where string) {
	var count bounds
	for _, one := range given {
		count.include(msg.surelyHas(one, read), one.possiblyDuring(read))
	}
	if !count.allow(shown) {
		c.report(Miscounted, read, fmt.Sprintf("%s counts %d %s of %s, not %d to %d", where, shown, what, msg.tag, count.least, count.most), msg)
	}
}

// surelyHas reports whether a read must show a like or a reaction. A deleted message need not keep any.
func (m *message) surelyHas(like life, read Span) bool {
	return like.throughout(read) && read.precedes(m.listed.ends)
}
