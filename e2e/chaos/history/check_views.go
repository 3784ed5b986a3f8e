package history

import (
	"cmp"
	"fmt"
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
			c.checkOwnLike(msg, reply.HasLiked, v, where)
		}
	}
}

func (c *checker) checkOwnLike(msg *message, shown bool, v View, where string) {
	switch like := cmp.Or(msg.likes[v.Reader], unborn); {
	case !shown && msg.surelyHas(like, v.Span):
		c.report(Lost, v.Span, fmt.Sprintf("%s lacks their like of %s", where, msg.tag), msg)
	case shown && like.ends.precedes(v.Span):
		c.report(Stale, v.Span, fmt.Sprintf("%s still has their like of %s", where, msg.tag), msg)
	case shown && !like.possiblyDuring(v.Span):
		c.report(Leaked, v.Span, fmt.Sprintf("%s has a like of %s that is not theirs", where, msg.tag), msg)
	}
}

func (c *checker) checkLikeCount(msg *message, shown int, read Span, where string) {
	var likes bounds
	for _, like := range msg.likes {
		likes.include(msg.surelyHas(like, read), like.possiblyDuring(read))
	}
	if !likes.allow(shown) {
		c.report(Miscounted, read, fmt.Sprintf("%s counts %d likes of %s, not %d to %d", where, shown, msg.tag, likes.least, likes.most), msg)
	}
}

// surelyHas reports whether a read must show a like. A deleted message need not keep any.
func (m *message) surelyHas(like life, read Span) bool {
	return like.throughout(read) && read.precedes(m.listed.ends)
}
