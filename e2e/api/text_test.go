package api

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheLargestRealCharactersFillACommentAndATitle(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		room := lily.createRoom(t)
		for _, text := range []string{
			strings.Repeat("👩🏽\u200d❤\ufe0f\u200d💋\u200d👨🏿", 100),                                // the longest emoji
			strings.Repeat("🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f", 100), // Scotland
			strings.Repeat("\u0f67\u0f90\u0fb5\u0fa8\u0fb3\u0fba\u0fbc\u0fbb\u0f82", 100),        // a Tibetan stack
			strings.Repeat("र्त्स्न्या", 20),                                                     // a conjunct, whose five consonants each count
			strings.Repeat("Vie\u0323\u0302t ", 20),
			strings.Repeat("\u1112\u1161\u11ab", 100),
		} {
			assert.NoError(t, lily.Send(t, mutation("addComment", "__typename"), vars{"input": vars{"roomId": room, "body": strings.Repeat(text, 5)}}).Err())
			assert.NoError(t, lily.Send(t, mutation("updatePlace", "__typename"), vars{"input": vars{"placeId": room, "title": text + text}}).Err())
		}
	})
}

func TestTextThatIsFarLargerThanItsLengthIsRefused(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		admin, tom := s.admin(t), s.member(t, "Tom")
		post, room := tom.createPost(t, "post"), tom.createRoom(t)
		comment := tom.comment(t, room, "comment")
		hugeCharacters := []string{
			"a" + strings.Repeat("\u0301", 30_000),
			"hello a" + strings.Repeat("\u0301", 32) + " there",
			"a" + strings.Repeat("\ufe0f", 100),
			"🏴" + strings.Repeat("\U000e0067", 100),
			strings.Repeat("👩\u200d", 100),
			strings.Repeat("\u1100", 100),
			strings.Repeat("\u0600", 100) + "1",
		}
		for _, row := range []struct {
			mutation, field string
			length          int
			input           vars
		}{
			{"createPost", "body", 10_000, vars{}},
			{"addReply", "body", 10_000, vars{"postId": post}},
			{"sendDirectMessage", "body", 10_000, vars{"toUserId": tom.id}},
			{"addComment", "body", 500, vars{"roomId": room}},
			{"editMessage", "body", 500, vars{"id": admin.comment(t, room, "comment")}},
			{"createRoom", "title", 200, vars{}},
			{"updatePlace", "title", 200, vars{"placeId": room}},
			{"reportMessage", "reason", 500, vars{"messageId": comment}},
			{"banUser", "reason", 500, vars{"userId": tom.id, "placeId": room}},
		} {
			manyLargeCharacters := strings.Repeat("a"+strings.Repeat("\u0301", 30), min(row.length, 2000))
			for i, text := range append(hugeCharacters, manyLargeCharacters) {
				input := maps.Clone(row.input)
				input[row.field] = text
				res := admin.Send(t, mutation(row.mutation, "__typename"), vars{"input": input})
				if assert.Error(t, res.Err(), "%s, text %d", row.mutation, i) {
					assertBlames(t, row.field, res.Errors[0], row.mutation, i)
				}
			}
		}
	})
}
