package history

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// likedAndUnliked has one reply in Olga's post, which Ann likes during 10-20 and unlikes during 50-60.
func likedAndUnliked(reply Item) *History {
	h := New()
	h.Moderators.Add(Moderator{User: "olga", Place: "post"})
	h.Writes.Add(Write{Span: Span{1, 2}, Action: Send, Actor: "bob", Message: 1, Draft: Draft{Place: "post"}, Attempts: 1, Result: reply})
	h.Writes.Add(Write{Span: Span{10, 20}, Action: Like, Actor: "ann", Message: 1, Attempts: 1})
	h.Writes.Add(Write{Span: Span{50, 60}, Action: Unlike, Actor: "ann", Message: 1, Attempts: 1})
	h.Feeds.Add(Feed{Stream: "post", Events: []Event{{Span: Span{1, 3}, Cursor: "1", Type: "ReplyAdded", Items: []Item{reply}}}})
	return h
}

func TestADoctoredViewIsCaught(t *testing.T) {
	before, liking, liked, unliking, after := Span{4, 5}, Span{14, 15}, Span{30, 31}, Span{54, 55}, Span{70, 71}
	for name, c := range map[string]struct {
		reader                string
		when                  Span
		likes                 int
		hasLiked, canModerate bool
		want                  []Kind
	}{
		"her own like":               {reader: "ann", when: liked, likes: 1, hasLiked: true},
		"a like in flight, shown":    {reader: "ann", when: liking, likes: 1, hasLiked: true},
		"a like in flight, unseen":   {reader: "ann", when: liking},
		"an unlike in flight":        {reader: "ann", when: unliking, likes: 1, hasLiked: true},
		"the moderator":              {reader: "olga", when: liked, likes: 1, canModerate: true},
		"her like is missing":        {reader: "ann", when: liked, likes: 1, want: []Kind{Lost}},
		"her unlike is missing":      {reader: "ann", when: after, hasLiked: true, want: []Kind{Stale}},
		"a like before she gave it":  {reader: "ann", when: before, hasLiked: true, want: []Kind{Leaked}},
		"her like shown to another":  {reader: "bob", when: liked, likes: 1, hasLiked: true, want: []Kind{Leaked}},
		"her like shown to a guest":  {when: liked, likes: 1, hasLiked: true, want: []Kind{Leaked}},
		"a count that is too low":    {reader: "bob", when: liked, want: []Kind{Miscounted}},
		"a count that is too high":   {reader: "bob", when: after, likes: 1, want: []Kind{Miscounted}},
		"a member shown as a host":   {reader: "bob", when: before, canModerate: true, want: []Kind{Leaked}},
		"a host shown as any member": {reader: "olga", when: before, want: []Kind{Lost}},
	} {
		t.Run(name, func(t *testing.T) {
			reply := Item{ID: "reply", Body: Tag(1).Body(0)}
			h := likedAndUnliked(reply)
			h.Views.Add(View{
				Span: c.when, Reader: c.reader, Post: "post", CanModerate: c.canModerate,
				Replies: []ViewedReply{{Item: reply, Likes: c.likes, HasLiked: c.hasLiked}},
			})
			violations := h.Check()
			assert.Equal(t, c.want, kindsOf(violations), Smallest(violations))
		})
	}
}

func TestDoctoredReactionsAreCaught(t *testing.T) {
	type shown = map[string]ViewedReaction
	for name, c := range map[string]struct {
		shown shown
		want  []Kind
	}{
		"the truth":                {shown{"🔥": {Count: 2, IsOwn: true}}, nil},
		"a count that is too low":  {shown{"🔥": {Count: 1, IsOwn: true}}, []Kind{Miscounted}},
		"her own is missing":       {shown{"🔥": {Count: 2}}, []Kind{Lost}},
		"all are missing":          {shown{}, []Kind{Miscounted, Lost}},
		"an emoji that nobody set": {shown{"🔥": {Count: 2, IsOwn: true}, "🎉": {Count: 1}}, []Kind{Miscounted}},
	} {
		t.Run(name, func(t *testing.T) {
			reply := Item{ID: "reply", Body: Tag(1).Body(0)}
			h := likedAndUnliked(reply)
			for _, fan := range []string{"ann", "bob"} {
				h.Writes.Add(Write{Span: Span{62, 63}, Action: React, Actor: fan, Message: 1, Target: "🔥", Attempts: 1})
			}
			h.Views.Add(View{Span: Span{70, 71}, Reader: "ann", Post: "post", Replies: []ViewedReply{{Item: reply, Reactions: c.shown}}})

			assert.Equal(t, c.want, kindsOf(h.Check()))
		})
	}
}
