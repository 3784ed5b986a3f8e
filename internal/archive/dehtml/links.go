package dehtml

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var disqusRedirect = regexp.MustCompile(`^https?://disq\.us/url\?`)

// target returns where a link leads, past the redirect that Disqus puts in front of it.
func target(link token) string {
	href := link.attribute("href")
	if prefix := disqusRedirect.FindString(href); prefix != "" {
		query, _ := url.ParseQuery(href[len(prefix):]) // It returns the parameters that are sound.
		// A signature follows the last colon.
		if address := query.Get("url"); strings.Count(address, ":") > 1 {
			return WithoutControls(strings.ToValidUTF8(address[:strings.LastIndex(address, ":")], ""))
		}
	}
	return href
}

// repeats reports whether a label only repeats or shortens its address.
func repeats(label, href string) bool {
	stem := strings.TrimRight(label, ".…")
	return strings.Contains(stem, ".") && strings.HasPrefix(withoutScheme(href), withoutScheme(stem)) ||
		isCut(label) && stem != "" && strings.HasPrefix(href, stem)
}

func isCut(label string) bool {
	return strings.HasSuffix(label, "...") || strings.HasSuffix(label, "…")
}

func withoutScheme(address string) string {
	return strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://")
}

// isAddress reports whether a reader could follow it.
func isAddress(address string) bool {
	lower := strings.ToLower(address)
	return address != "" && address[0] != '#' && !strings.HasPrefix(lower, "javascript:") && !strings.HasPrefix(lower, "data:")
}

// openLink takes the label too, and says so, if that adds nothing to the address.
func (r *renderer) openLink(link token, following []token) (tookLabel bool) {
	r.closeLink()
	href, label := target(link), onlyText(following, "a")
	switch {
	case !isAddress(href):
	case strings.TrimPrefix(href, "mailto:") == label:
		r.address(label)
		return true
	case repeats(label, href):
		r.address(href)
		return true
	case r.markdown:
		r.href = href
		r.openMark(mark{tag: "a", start: "[", end: "](" + destination(href) + ")", once: true})
	default:
		r.href = href
		r.openMark(mark{tag: "a", end: " (" + href + ")", once: true})
	}
	return false
}

func (r *renderer) closeLink() {
	if i := r.markIndex("a"); i >= 0 && !r.marks[i].started {
		r.closeMark("a")
		r.address(r.href)
	}
	r.closeMark("a")
}

// onlyText returns an element's content if that is text alone.
func onlyText(following []token, tag string) string {
	if len(following) < 2 || following[0].Type != html.TextToken || following[1].Type != html.EndTagToken || following[1].Data != tag {
		return ""
	}
	return strings.TrimSpace(following[0].Data)
}

var autolink = regexp.MustCompile(`^(?:https?://|[\w.+-]+@)[^\s<>]+$`)

func (r *renderer) address(href string) {
	if r.markdown && autolink.MatchString(href) {
		r.write("<" + href + ">")
	} else {
		r.text(href)
	}
}

func (r *renderer) image(tag token) {
	alt, src := strings.Join(strings.Fields(tag.attribute("alt")), " "), tag.attribute("src")
	isSmiley := slices.ContainsFunc([]string{"smiley", "emoji"}, func(class string) bool { return strings.Contains(tag.attribute("class"), class) })
	switch inLink := r.markIndex("a") >= 0; {
	case isSmiley && alt != "", !isAddress(src):
		r.text(alt)
	case inLink && r.href == src && (alt == "" || repeats(alt, src)): // The link gives the address.
	case inLink && r.href == src:
		r.text(alt)
	case r.markdown && repeats(alt, src):
		r.write("![](" + destination(src) + ")")
	case r.markdown:
		r.write("![" + escapeMarks(alt) + "](" + destination(src) + ")")
	case alt == "" || repeats(alt, src):
		r.text(src)
	default:
		r.text(alt + " (" + src + ")")
	}
}
