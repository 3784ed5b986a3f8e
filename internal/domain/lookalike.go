package domain

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"
)

// alphabets are those whose letters pass for each other's.
var alphabets = []alphabet{
	newAlphabet(unicode.Latin, "abcdefghijklmnopqrstuvwxyz"),
	newAlphabet(unicode.Cyrillic, "абвгдежзиклмнопрстуфхцчшщъыьэюяієјѕ"),
	newAlphabet(unicode.Greek, "αβγδεζηθικλμνξοπρστυφχψω"),
}

// An alphabet finds its letters by their UTS 39 skeletons. Small and capital letters are apart, as l and I share one.
type alphabet struct {
	script          *unicode.RangeTable
	small, capitals map[string]rune
}

func newAlphabet(script *unicode.RangeTable, letters string) alphabet {
	a := alphabet{script: script, small: map[string]rune{}, capitals: map[string]rune{}}
	for _, r := range letters {
		a.small[skeletonOf(r)] = r
		a.capitals[skeletonOf(unicode.ToUpper(r))] = unicode.ToUpper(r)
	}
	return a
}

func skeletonOf(r rune) string { return confusables.Skeleton(string(r)) }

// readings returns normalized text, and how it reads in each alphabet that it mixes with another inside a word.
// A word in one script is taken as written, so the Russian "сор" is not "cop", nor is "rn" ever "m".
func readings(text string) []string {
	all := []string{text}
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return all
	}
	decomposed := []rune(norm.NFD.String(text))
	for _, a := range alphabets {
		if respelled := a.respell(decomposed); !slices.Equal(respelled, decomposed) {
			all = append(all, norm.NFC.String(string(respelled)))
		}
	}
	return all
}

// respell replaces the foreign look-alikes in each word that has a letter of the alphabet.
func (a alphabet) respell(text []rune) []rune {
	text = slices.Clone(text)
	if !slices.ContainsFunc(text, a.has) {
		return text
	}
	lookAlike := memoized(a.lookAlike)
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isSpacedLetter(text[end]) {
			end++
		}
		if word := text[start:end]; slices.ContainsFunc(word, a.has) {
			for i, r := range word {
				word[i] = lookAlike(r)
			}
		}
		start = end
	}
	return text
}

func (a alphabet) has(r rune) bool { return unicode.Is(a.script, r) }

// lookAlike returns r itself if the alphabet has nothing like it.
func (a alphabet) lookAlike(r rune) rune {
	if a.has(r) || !unicode.IsLetter(r) {
		return r
	}
	if like, found := a.small[skeletonOf(r)]; found && !unicode.IsUpper(r) {
		return like
	}
	// Some small letters, such as к and т, are confusable only as capitals.
	if like, found := a.capitals[skeletonOf(unicode.ToUpper(r))]; found {
		return like
	}
	return r
}
