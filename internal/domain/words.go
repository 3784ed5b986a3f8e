package domain

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// The limits on the list of blocked words.
const (
	MaxBlockedWords      = 5000
	MaxBlockedWordLength = 100
)

// WordFilter finds blocked words whatever their case or width, and through invisible characters.
type WordFilter struct {
	byFirstRune map[rune][][]rune
}

// NewWordFilter prepares a list of words or phrases.
func NewWordFilter(words []string) *WordFilter {
	filter := &WordFilter{byFirstRune: make(map[rune][][]rune)}
	for _, word := range words {
		if folded := fold(word); len(folded) > 0 {
			filter.byFirstRune[folded[0]] = append(filter.byFirstRune[folded[0]], folded)
		}
	}
	return filter
}

// Matches reports whether text has a blocked word: as a whole word, in scripts that put spaces between words.
func (f *WordFilter) Matches(text string) bool { return len(f.find(text)) > 0 }

// Brings reports whether an edit has a blocked word that the text before it did not.
func (f *WordFilter) Brings(before, after string) bool {
	tolerated := f.find(before)
	for word := range f.find(after) {
		if !tolerated[word] {
			return true
		}
	}
	return false
}

func (f *WordFilter) find(text string) map[string]bool {
	if len(f.byFirstRune) == 0 {
		return nil
	}
	found := map[string]bool{}
	f.search(fold(text), found)
	if strings.ContainsFunc(text, isFiller) {
		f.search(fold(strings.Join(strings.FieldsFunc(text, isFiller), " ")), found)
	}
	return found
}

func (f *WordFilter) search(runes []rune, found map[string]bool) {
	for start, first := range runes {
		if insideWord(runes, start) {
			continue
		}
		for _, word := range f.byFirstRune[first] {
			if end := start + len(word); end <= len(runes) && slices.Equal(runes[start:end], word) && !insideWord(runes, end) {
				found[string(word)] = true
			}
		}
	}
}

func fold(text string) []rune {
	visible := strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text)
	folded := cases.Fold().String(norm.NFKC.String(visible))
	return []rune(strings.Join(strings.Fields(folded), " "))
}

// insideWord reports whether a word runs across the gap before runes[i].
func insideWord(runes []rune, i int) bool {
	return i > 0 && i < len(runes) && isSpacedLetter(runes[i-1]) && isSpacedLetter(runes[i])
}

func isSpacedLetter(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
