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

func TestBlockedWordsMatchOrdinaryWritingAndSpareInnocentWords(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite)
	moderator, tom := s.moderator(t), s.member(t, "Tom")
	room := moderator.createRoom(t)

	type bodies = []string
	for word, want := range map[string]struct{ held, published bodies }{
		"çılgın":    {bodies{"ÇILGIN", "Çılgın"}, bodies{"çilgin"}},
		"sinir":     {bodies{"SİNİR", "SINIR"}, bodies{"sınır"}},
		"can't win": {bodies{"can’t win", "CANʼT WIN", "can´t win"}, bodies{"cant win"}},
		"resume":    {bodies{"résumé", "re\u0301sume\u0301", "r\u0336e\u0336s\u0336u\u0336m\u0336e\u0336"}, bodies{"résumés", "présumé"}},
		"glupi":     {bodies{"głupi", "GŁUPI"}, nil},
		"año":       {bodies{"AÑO", "an\u0303o"}, bodies{"ano"}},
		"ngu":       {bodies{"đồ ngu", "ngú"}, bodies{"tôi buồn ngủ", "ngủ rồi"}},
		"chó":       {bodies{"đồ CHÓ"}, bodies{"cho", "chờ", "ở chỗ này", "chớ"}},
		"βλάκας":    {bodies{"ΒΛΑΚΑΣ", "βλακας", "Bλάκας"}, nil},
		"حمار":      {bodies{"حِمَار", "حمـــار"}, bodies{"حمارة"}},
		"كلب":       {bodies{"\u06a9لب"}, bodies{"قلب"}},
		"טיפש":      {bodies{"טִיפֵּשׁ"}, nil},
		"멍청이":       {bodies{"이 멍청이야", "멍청이들은", "멍청이ㅋㅋ"}, bodies{"멍청일"}},
		"시발":        {bodies{"시발!"}, bodies{"시발점", "도시발전"}},
		"개":         {bodies{"개"}, bodies{"개요"}},
		"カス":        {bodies{"このカスが", "ｶｽ"}, bodies{"ガス", "カズ", "ｶｽﾞ", "力ス"}},
		"कम":        {bodies{"कम है"}, bodies{"काम", "कमी"}},
		"ปา":        {bodies{"ปาหิน"}, bodies{"ป่า"}},
		"หม":        {nil, bodies{"หมู"}},
		"scam":      {bodies{"s\u0441\u0430m", "S\u0421\u0391\u041c", "sc\u0251m", "scam's", "scam을"}, bodies{"scarn", "5cam"}},
		"big prize": {bodies{"big \u0440riz\u0435", "B\u0406G PRIZE"}, bodies{"blg prize", "b1g prize"}},
		"fall":      {bodies{"FALL"}, bodies{"fail", "FAIL", "faII", "fa11"}},
		"cop":       {bodies{"c\u043ep"}, bodies{"сор", "это сор, not code"}},
		"дурак":     {bodies{"дyp\u0061к", "ДУРАК", "дура\u0301к"}, nil},
		"мои":       {nil, bodies{"мой", "МОЙ"}},
		"porn":      {nil, bodies{"þorn"}},
		"as":        {bodies{"'as'", "as"}, bodies{"tu l'as vu", "tu l’as vu"}},
		"won":       {bodies{"you won"}, bodies{"won't"}},
		"escroc":    {bodies{"l'escroc"}, nil},
		"\u0301":    {nil, bodies{"é", "\u0301x"}},
	} {
		moderator.do(t, "setBlockedWords", vars{"words": []string{word}})
		for _, body := range want.held {
			assert.True(t, tom.isHeldFor(t, room, body), "%q should hold %q", word, body)
		}
		for _, body := range want.published {
			assert.False(t, tom.isHeldFor(t, room, body), "%q should not hold %q", word, body)
		}
	}
}
