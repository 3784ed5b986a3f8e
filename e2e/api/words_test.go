package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func (p person) isHeldFor(t *testing.T, room, body string) bool {
	t.Helper()
	return p.mutate(t, "addComment", vars{"roomId": room, "body": body}, "comment { isHeld }").Get("comment.isHeld").Bool()
}

func TestBlockedWordsMatchThroughDisguisesAndOnWordBoundaries(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		moderator, tom := s.moderator(t), s.member(t, "Tom")
		room := moderator.createRoom(t)
		moderator.do(t, "setBlockedWords", vars{"words": []string{"ass", "Free Money", "笨蛋", "straße", "a.b*"}})

		for body, held := range map[string]bool{
			"ass": true, "you ASS!": true, "ａｓｓ": true, "a\u200bs\u00ads": true, "(ass)": true, "你是ass吗": true,
			"get FREE \n money": true, "你这个笨蛋啊": true, "笨\u200d蛋": true, "x笨蛋x": true, "STRASSE": true, "a.b*": true,
			"a\x01ss": true, "a\x7fs\u009fs": true, "笨\x1b蛋": true, "free\u2800money": true, "you\u3164ass": true, "a\u3164ss": true,
			"class": false, "assistant": false, "cl\u200bass": false, "free moneybox": false, "笨 and 蛋": false, "axbb": false,
		} {
			assert.Equal(t, held, tom.isHeldFor(t, room, body), "%q", body)
		}
		assert.False(t, moderator.isHeldFor(t, room, "ass"), "they do not bind moderators")
	})
}

func TestANewListOfBlockedWordsHoldsOnEveryNodeAtOnce(t *testing.T) {
	onEachStack(t, func(t *testing.T, stack stack) {
		s := newSite(t, stack)
		if stack == postgres {
			s.addNode(t)
		}
		moderator, tom := s.moderator(t), s.member(t, "Tom")
		room := moderator.createRoom(t)

		for _, words := range [][]string{{"Spam", "eggs"}, {"eggs"}, {"spam"}, {}} {
			assertList(t, moderator.mutate(t, "setBlockedWords", vars{"words": words}, "words").Get("words"), words...)

			assertList(t, moderator.on(node{Client: tom.Client}).Must(t, "{ blockedWords }", nil).Get("blockedWords"), words...)
			assert.Equal(t, len(words) > 0 && words[0] != "eggs", tom.isHeldFor(t, room, "spam"), words)
		}
	})
}

func TestAnEditThatBringsInABlockedWordIsRefused(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		moderator, tom := s.moderator(t), s.member(t, "Tom")
		post := moderator.createPost(t, "post")
		moderator.do(t, "setBlockedWords", vars{"words": []string{"spam"}})
		reply := tom.reply(t, post, "harmless")

		assertBlames(t, "body", tom.refused(t, badInput, "editMessage", vars{"id": reply, "body": "now spam"}))

		assertJSONf(t, moderator.read(t, "Reply", reply, "body isHeld"), `{"body": "harmless", "isHeld": false}`)
		assertJSONf(t, tom.read(t, "Reply", tom.reply(t, post, "spam"), "isHeld"), `{"isHeld": true}`)
		for _, exempt := range []string{tom.createPost(t, "spam"), tom.message(t, moderator, "spam")} {
			tom.edit(t, exempt, "more spam")
			assertJSONf(t, moderator.read(t, "Message", exempt, "body"), `{"body": "more spam"}`)
		}
	})
}
