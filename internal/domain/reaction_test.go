package domain

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEverySpellingOfAnEmojiIsTheFullyQualifiedOne(t *testing.T) {
	for _, emoji := range []string{
		"👍", "👍🏽", "🔥", "🫠", "\U0001FAEF", "⭐", "❤\ufe0f", "☝🏿", "‼\ufe0f", "↔\ufe0f", "©\ufe0f", "🌶\ufe0f", "1\ufe0f\u20e3", "🇨🇳",
		"❤\ufe0f\u200d🔥", "🏳\ufe0f\u200d🌈", "🤷\u200d♀\ufe0f", "👩🏽\u200d❤\ufe0f\u200d💋\u200d👨🏻",
		"🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
	} {
		for _, spelling := range []string{emoji, strings.ReplaceAll(emoji, "\ufe0f", ""), emoji + "\ufe0f"} {
			parsed, err := ParseEmoji("emoji", spelling)
			assert.NoError(t, err, "%+q", spelling)
			assert.Equal(t, emoji, parsed, "%+q", spelling)
		}
	}
}

func TestOnlyOneEmojiOrANameIsAReaction(t *testing.T) {
	for _, name := range []string{":Kappa:", ":+1:", ":party_parrot-2:"} {
		parsed, err := ParseEmoji("emoji", name)
		assert.NoError(t, err)
		assert.Equal(t, name, parsed)
	}
	for _, text := range []string{
		"", "\ufe0f", "a", "a\ufe0f", "1", "好", "👍👍", "👍 ", "👍\n", "👍\u0301", "🇨🇳🇨🇳", "👍\u200d", strings.Repeat("👍\u200d", 4) + "👍",
		"::", ":a b:", ":a:\n", `:":`, ":<b>:", ":" + strings.Repeat("a", 33) + ":", "\xff", "\x00",
	} {
		_, err := ParseEmoji("emoji", text)
		assert.Equal(t, CodeBadInput, CodeOf(err), "%+q", text)
	}
}
