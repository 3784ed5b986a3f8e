package domain

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSpellingsOfOneAddressAreOnePageAndNoOthersAre(t *testing.T) {
	pages := map[PageID]string{}
	for _, spellings := range [][]string{
		{"https://a.example/b", "HTTP://A.Example:80/b/", "https://a.example:443//b//index.html", "https://a.example/c/%2e%2E/./b?#d", "https://a.example/%62?utm_source=x&FBCLID=1"},
		{"https://a.example", "https://a.example/", "https://a.example/index.php?gclid=1", "https://a.example/.."},
		{"https://a.example/茶 é", "https://a.example/%e8%8c%b6%20%c3%a9/", "https://a.example/%E8%8C%B6%20e%CC%81"},
		{"https://a.example/?p=1&q=a+b", "https://a.example?q=a%20b&&p=1&replytocom=7"},
		{"https://bücher.example/100%", "https://xn--bcher-kva.example/100%25"},
		{"/b", "/b/#c"},
		{"https://a.example/B"}, {"https://www.a.example/b"}, {"https://a.example:8080/b"}, {"https://a.example/b/c"}, {"https://a.example/b%2Fc"},
		{"https://a.example/?p=2&q=a+b"}, {"https://a.example/?p=1%26q=a+b"}, {"https://a.example/b?utm=1"}, {"https://a.example/myindex.html"},
		{"b"}, {"b/"}, {"b#c"},
	} {
		assert.Empty(t, pages[PageOf(spellings[0])], "is the page of %s", spellings[0])
		pages[PageOf(spellings[0])] = spellings[0]
		for _, spelling := range spellings {
			assert.Equal(t, PageOf(spellings[0]), PageOf(spelling), spelling)
			assert.Equal(t, PageOf(spelling), PageOf(KeyOfURL(spelling)), spelling)
		}
	}
}

func TestAKeyKeepsTheSpellingOfItsAddress(t *testing.T) {
	assert.Equal(t, "http://A.example//%e8/?z=1&a", KeyOfURL("http://A.example//%e8/b/..?z=1&utm_id=2&a#c"))
}

func TestTimesAreReadAsProgramsPrintThem(t *testing.T) {
	for _, text := range []string{
		"2020-01-02T11:04:05.5+08:00", "2020-01-02T11:04:05.5+0800", "2020-01-02 11:04:05.500+08", "2020-01-02 08:34:05.5 +0530 IST",
		"2020-01-02t03:04:05,5z", "2020-01-02 03:04:05.5 UTC", " 2020-01-01 23:04:05.5 -0400 -04 ",
	} {
		assert.Equal(t, "2020-01-02T03:04:05.500000Z", ParseTime(text).String(), text)
	}
	for _, text := range []string{"2020-01-02T03:04:05", "2020-01-02 03:04:05 CST", "02/01/2020 03:04:05Z", "2020-13-02 03:04:05Z", "1969-01-02T03:04:05Z", ""} {
		assert.Zero(t, ParseTime(text), text)
	}
}
