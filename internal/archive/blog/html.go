package blog

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// tagBreaks lists the tags that are markup, with the line breaks around each. Any other tag stays as text,
// since in a comment <stdio.h> or <script> is something that its author is talking about.
var tagBreaks = func() map[string]int {
	breaks := map[string]int{}
	for count, tags := range []string{
		"a abbr acronym b big br cite code del dfn em font i img ins kbd mark q s samp small span spoiler strike strong sub sup tbody td tfoot th thead tt u var wbr",
		"caption center dd div dt figcaption li tr",
		"address blockquote dl figure h1 h2 h3 h4 h5 h6 hr ol p pre table ul",
	} {
		for tag := range strings.FieldsSeq(tags) {
			breaks[tag] = count
		}
	}
	return breaks
}()

// maxNesting bounds the marks at the start of a line.
const maxNesting = 8

// plainText makes a comment's HTML readable. Its own line breaks count, as they do in both systems.
func plainText(source string) string {
	var r renderer
	tokens := html.NewTokenizer(strings.NewReader(escapeBareAmpersands(source)))
	for {
		kind := tokens.Next()
		raw := string(tokens.Raw())
		tokens.NextIsNotRawText()
		token := tokens.Token()
		_, isMarkup := tagBreaks[token.Data]
		if len(token.Attr) > 0 && !strings.Contains(raw, "=") {
			isMarkup = false // As in "a<b && c>d".
		}
		switch {
		case kind == html.TextToken:
			r.text(token.Data)
		case kind == html.CommentToken && strings.HasPrefix(raw, "<!--") && !strings.HasSuffix(raw, "-->"):
			// Never closed, so the rest is text. Escaping the others keeps this to one more pass.
			tokens = html.NewTokenizer(strings.NewReader(strings.ReplaceAll(raw, "<!--", "&lt;!--")))
		case kind == html.CommentToken && strings.HasPrefix(raw, "<!--"):
		case kind == html.EndTagToken && isMarkup:
			r.closeTag(token.Data)
		case (kind == html.StartTagToken || kind == html.SelfClosingTagToken) && isMarkup:
			r.openTag(token)
		default:
			r.text(html.UnescapeString(raw))
		}
		if kind == html.ErrorToken {
			r.closeLink()
			return withoutControls(string(r.out))
		}
	}
}

var namedReference = regexp.MustCompile(`&[a-zA-Z][a-zA-Z0-9]*;?`)

// escapeBareAmpersands keeps "?a=1&region=eu" from being read as "?a=1®ion=eu".
func escapeBareAmpersands(source string) string {
	return namedReference.ReplaceAllStringFunc(source, func(reference string) string {
		if strings.HasSuffix(reference, ";") {
			return reference
		}
		return "&amp;" + reference[1:]
	})
}

// withoutControls drops those that were escaped twice, and so passed the XML's scrubber.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			return -1
		}
		return r
	}, text)
}

// renderer turns tags into the marks of plain text.
type renderer struct {
	lineWriter
	// lists holds, for each open list, the number of its next item, or zero for bullets.
	lists []int
	href  string
	inRow bool
}

func (r *renderer) openTag(token html.Token) {
	r.breakAround(token.Data)
	switch token.Data {
	case "br":
		r.breakLine(r.tagBreaks + 1)
	case "a":
		r.closeLink()
		r.href, r.markAt = attribute(token, "href"), -1
	case "img":
		r.image(attribute(token, "alt"), attribute(token, "src"), attribute(token, "class"))
	case "blockquote":
		r.quotes++
	case "pre":
		r.verbatim = true
	case "q":
		r.write("“")
	case "ul":
		r.lists = append(r.lists, 0)
	case "ol":
		r.lists = append(r.lists, 1)
	case "li":
		r.item()
	case "tr":
		r.inRow = false
	case "td", "th":
		if r.inRow {
			r.tagBreaks, r.textBreaks, r.space = 0, 0, " | "
		}
		r.inRow = true
	}
}

func (r *renderer) closeTag(tag string) {
	switch tag {
	case "a":
		r.closeLink()
	case "blockquote":
		r.quotes = max(r.quotes-1, 0)
	case "pre":
		r.verbatim = false
	case "q":
		r.write("”")
	case "ul", "ol":
		r.lists = r.lists[:max(len(r.lists)-1, 0)]
	}
	r.breakAround(tag)
}

func (r *renderer) breakAround(tag string) {
	switch breaks := tagBreaks[tag]; {
	case breaks > 0 && len(r.lists) > 0:
		r.breakLine(1)
	case breaks > 0:
		r.breakLine(breaks)
	}
}

func (r *renderer) item() {
	depth := max(len(r.lists)-1, 0)
	r.bullet = strings.Repeat("  ", min(depth, maxNesting))
	if len(r.lists) == 0 || r.lists[depth] == 0 {
		r.bullet += "- "
		return
	}
	r.bullet += strconv.Itoa(r.lists[depth]) + ". "
	r.lists[depth]++
}

func (r *renderer) image(alt, src, class string) {
	switch isSmiley := strings.Contains(class, "smiley") || strings.Contains(class, "emoji"); {
	case isSmiley && alt != "", !isAddress(src):
		r.text(alt)
	case alt == "":
		r.write(src)
	default:
		r.text(alt + " (" + src + ")")
	}
}

// closeLink writes "label (address)", or the address alone in place of a label that repeats or shortens it.
func (r *renderer) closeLink() {
	href := r.href
	if r.href = ""; !isAddress(href) {
		return
	}
	if r.markAt < 0 {
		r.write(href)
		return
	}
	label := string(r.out[r.markAt:])
	stem := strings.TrimRight(label, ".…")
	switch {
	case strings.TrimPrefix(href, "mailto:") == label:
	case strings.Contains(stem, ".") && strings.HasPrefix(withoutScheme(href), withoutScheme(stem)) || stem != label && strings.HasPrefix(href, stem) && stem != "":
		r.out = append(r.out[:r.markAt], href...)
	default:
		r.out = append(r.out, " ("+href+")"...)
	}
}

func withoutScheme(address string) string {
	return strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://")
}

// isAddress reports whether a reader could follow it from plain text.
func isAddress(address string) bool {
	lower := strings.ToLower(address)
	return address != "" && address[0] != '#' && !strings.HasPrefix(lower, "javascript:") && !strings.HasPrefix(lower, "data:")
}

func attribute(token html.Token, name string) string {
	for _, attr := range token.Attr {
		if attr.Key == name {
			return strings.TrimSpace(attr.Val)
		}
	}
	return ""
}
