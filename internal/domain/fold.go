package domain

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A letter is one character of folded text.
type letter struct {
	// accents are kept for Latin only. In other scripts, those that can be left out do not tell words apart.
	accents accents
	base    rune
	dot     dot
	// vietnamese marks a letter that hardly any other language has.
	vietnamese bool
}

// accents is a set of the combining marks from firstAccent to lastAccent.
type accents [2]uint64

const firstAccent, lastAccent = '\u0300', '\u036f'

func (a *accents) add(mark rune) {
	if bit := mark - firstAccent; firstAccent <= mark && mark <= lastAccent {
		a[bit/64] |= 1 << (bit % 64)
	}
}

// dot tells i from the Turkish ı. They are different letters, but I is the capital of both.
type dot uint8

const (
	dotted dot = iota
	dotless
	eitherDot
)

const (
	// wholeLetters decompose, or look like another letter, but are letters of their own in their alphabets.
	wholeLetters = "йїўѓќþ"
	// tatweel only stretches an Arabic word.
	tatweel = '\u0640'
)

// keyboardVariants are the same character to a reader, and differ with the keyboard that typed them.
var keyboardVariants = strings.NewReplacer(
	"’", "'", "‘", "'", "ʼ", "'", "´", "'", "′", "'", "\u2010", "-", "\u2011", "-", "\u06cc", "\u064a", "\u06a9", "\u0643",
)

// normalize leaves only what a reader sees, in plain forms and with single spaces.
func normalize(text string) string {
	visible := without(text, func(r rune) bool { return isInvisible(r) || r == tatweel })
	return strings.Join(strings.Fields(norm.NFKC.String(keyboardVariants.Replace(visible))), " ")
}

// Fold returns the text as search compares it: in plain forms, without case and accents.
func Fold(text string) string {
	var folded strings.Builder
	for _, letter := range fold(normalize(text)) {
		folded.WriteRune(letter.base)
	}
	return folded.String()
}

// fold takes the case and the accents off normalized text.
func fold(text string) []letter {
	letters := make([]letter, 0, utf8.RuneCountInString(text))
	partsOf := memoized(decompose)
	for _, r := range text {
		switch {
		case r == 'I':
			letters = append(letters, letter{base: 'i', dot: eitherDot})
		case r == 'ı':
			letters = append(letters, letter{base: 'i', dot: dotless})
		case r == 'İ':
			letters = append(letters, letter{base: 'i'})
		case r < utf8.RuneSelf:
			letters = append(letters, letter{base: unicode.ToLower(r)})
		default:
			for _, part := range partsOf(r) {
				letters = appendRune(letters, part)
			}
			if isVietnamese(r) {
				letters[len(letters)-1].vietnamese = true
			}
		}
	}
	return letters
}

// memoized spares a text Unicode's tables for all but the first use of each character.
func memoized[T any](compute func(rune) T) func(rune) T {
	known := map[rune]T{}
	return func(r rune) T {
		value, found := known[r]
		if !found {
			value = compute(r)
			known[r] = value
		}
		return value
	}
}

// decompose splits a letter into a small base and marks. Latin ones such as ł, ø and œ split only by their looks.
func decompose(r rune) string {
	if !unicode.In(r, unicode.Ll, unicode.Lu, unicode.Lt, unicode.Arabic) {
		return string(r) // Kana and Hangul without a mark or a jamo are other syllables.
	}
	small := cases.Fold().String(string(r))
	if strings.Contains(wholeLetters, small) {
		return small
	}
	parts := norm.NFD.String(small)
	if base, _ := utf8.DecodeRuneInString(parts); base >= utf8.RuneSelf && unicode.Is(unicode.Latin, base) {
		if skeleton := confusables.Skeleton(parts); 'a' <= skeleton[0] && skeleton[0] <= 'z' {
			return skeleton
		}
	}
	return parts
}

func appendRune(letters []letter, r rune) []letter {
	if !isAccent(r) {
		return append(letters, letter{base: r})
	}
	if last := len(letters) - 1; unicode.Is(unicode.Latin, baseAt(letters, last)) {
		letters[last].accents.add(r)
	}
	return letters
}

// isAccent leaves out the marks that spell a word: the vowel signs of Thai and Indic scripts, and Japanese voicing.
func isAccent(r rune) bool {
	return unicode.IsMark(r) && r != '\u3099' && r != '\u309a' &&
		unicode.In(r, unicode.Inherited, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Cyrillic)
}

func isVietnamese(r rune) bool {
	return 'Ạ' <= r && r <= 'ỹ' || r <= 'ư' && strings.ContainsRune("ơưĩũƠƯĨŨ", r)
}
