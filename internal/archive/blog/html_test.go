package blog

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"golang.org/x/net/html"
)

var htmlCases = []struct{ name, html, text string }{
	{"paragraphs", "<p>One</p>\n<p>Two<br>three<br />\nfour</p>", "One\n\nTwo\nthree\nfour"},
	{"two breaks", "One<br>\n<br>\nTwo", "One\n\nTwo"},
	{"its own line breaks", "\n  One\nTwo\n\n\n\nThree  \n", "One\nTwo\n\nThree"},
	{"indentation", "if x:\n    y", "if x:\n    y"},
	{"entities, once", "Tom &amp; Kay&#8217;s &lt;b&gt; &amp;amp;", "Tom & Kay’s <b> &amp;"},
	{"emphasis", "a <B>bold</B> <em>and <i>deep</i></em> word", "a bold and deep word"},
	{"a link", `See <a href="https://a.example/?x=1&amp;y=2">this</a>.`, "See this (https://a.example/?x=1&y=2)."},
	{"a link that shows itself", `<a href="https://a.example/">https://a.example/</a>`, "https://a.example/"},
	{"a shortened link", `<p>a</p><a href="https://a.example/long/path">https://a.example/lo...</a>`, "a\n\nhttps://a.example/long/path"},
	{"a link without its scheme", `<a href="http://www.a.example/">www.a.example</a>`, "http://www.a.example/"},
	{"a label that only starts like its link", `<a href="https://a.example/">a</a>`, "a (https://a.example/)"},
	{"a link without a label", `at <a href="https://a.example/"></a>`, "at https://a.example/"},
	{"a link left open", `<a href="https://a.example/">here`, "here (https://a.example/)"},
	{"links that lead nowhere", `<a href="#comment-1">Ben</a> <a href=" JavaScript:go()">go</a> <a>there</a>`, "Ben go there"},
	{"images", `<img src="https://a.example/1.png"> <img alt="A cat" src="https://a.example/2.png"> <img class="wp-smiley" alt=":)" src="/s.gif">`,
		"https://a.example/1.png A cat (https://a.example/2.png) :)"},
	{"quotations", "He said<blockquote><p>One</p><p>Two</p><blockquote>Deep</blockquote></blockquote>So.", "He said\n\n> One\n>\n> Two\n>\n> > Deep\n\nSo."},
	{"lists", "<ul>\n\t<li>a\n<ol><li>b</li>\n<li>c</li></ol>\n</li>\n\t<li>d</li>\n</ul>e", "- a\n  1. b\n  2. c\n- d\n\ne"},
	{"a table", "<table><tr>\n<th>a</th>\n<th>b</th></tr>\n<tr><td>1</td><td>2</td></tr></table>", "a | b\n1 | 2"},
	{"code", "<pre><code>  a &lt; b\n\n\n\tc</code></pre>", "  a < b\n\n\n\tc"},
	{"what only looks like markup", "#include <stdio.h> List<Item> 1 < 2 <3 <?php x ?> a <y", "#include <stdio.h> List<Item> 1 < 2 <3 <?php x ?> a <y"},
	{"a script that is talked about", "Put <script> in <b>head</b>", "Put <script> in head"},
	{"a hidden comment", "a<!-- more -->b", "ab"},
	{"a comment that never closes", "Use <!-- to open one, <b>and</b> <!-- again", "Use <!-- to open one, and <!-- again"},
	{"comparisons", "if (a<b && c>d) or x<a and y>2", "if (a<b && c>d) or x<a and y>2"},
	{"bare ampersands", "https://a.example/?a=1&region=eu&section=2&copy R&D", "https://a.example/?a=1&region=eu&section=2&copy R&D"},
	{"control references", "a&#1;&#x1b;b", "ab"},
	{"stray end tags", "</ul></blockquote></a>a", "a"},
	{"nothing", "<p> </p><br>", ""},
}

func TestHTMLBecomesReadableText(t *testing.T) {
	for _, c := range htmlCases {
		t.Run(c.name, func(t *testing.T) { assert.Equal(t, c.text, plainText(c.html)) })
	}
}

func FuzzPlainText(f *testing.F) {
	for _, c := range htmlCases {
		f.Add(c.html)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if !utf8.ValidString(source) || withoutControls(source) != source {
			t.Skip("the XML decoder lets none through")
		}
		assert.True(t, utf8.ValidString(plainText(source)))
		assert.Equal(t, strings.Fields(source), strings.Fields(plainText(html.EscapeString(source))), "escaped text loses no word")
	})
}
