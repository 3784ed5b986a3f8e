package domain

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
)

// PageID stands for a web page, however its address is spelled. The values are stored, so PageOf may never change its mind.
type PageID int64

// MaxURLSize is larger than a key, as an address may have tracking parameters and a fragment beside what becomes one.
const MaxURLSize = 8000

// urlParts splits off the origin, if there is one, the path and the query. Unlike url.Parse, it takes whatever a browser's bar can hold.
var urlParts = regexp.MustCompile(`(?is)^(https?://[^/?#]+)?([^?#]*)(?:\?([^#]*))?`)

var trackingParameter = regexp.MustCompile(`(?i)^(?:utm_\w+|fbclid|gclid|gclsrc|gad_source|gbraid|wbraid|dclid|msclkid|yclid|twclid|ttclid|` +
	`igshid|igsh|srsltid|mc_cid|mc_eid|mkt_tok|_hsenc|_hsmi|_ga|_gl|spm|replytocom)(?:=|$)`)

var indexPages = []string{"index.html", "index.htm", "index.php"}

// IsURL reports whether text is an http or https address, or a path from a site's root.
func IsURL(text string) bool {
	return strings.HasPrefix(text, "/") || urlParts.FindStringSubmatch(text)[1] != ""
}

// KeyOfURL returns an address without its fragment, tracking parameters and dot segments, and otherwise as it is.
func KeyOfURL(address string) string {
	if !IsURL(address) {
		return address
	}
	origin, segments, parameters := splitURL(address)
	key := origin + strings.Join(segments, "/")
	if len(parameters) > 0 {
		key += "?" + strings.Join(parameters, "&")
	}
	return key
}

// PageOf is equal for the spellings of one address. A key that is no address has a page of its own.
func PageOf(key string) PageID {
	if !IsURL(key) {
		return PageID(DerivedID("key", key))
	}
	origin, segments, parameters := splitURL(key)
	for i, parameter := range parameters {
		name, value, _ := strings.Cut(strings.ReplaceAll(parameter, "+", " "), "=")
		parameters[i] = url.QueryEscape(unescape(name)) + "=" + url.QueryEscape(unescape(value))
	}
	slices.Sort(parameters)
	return PageID(DerivedID("page", hostOf(origin), strings.Join(pathOf(segments), "/"), strings.Join(parameters, "&")))
}

// pathOf returns the one spelling of a path's segments.
func pathOf(segments []string) []string {
	segments = slices.DeleteFunc(segments, func(segment string) bool { return segment == "" })
	for i, segment := range segments {
		segments[i] = url.PathEscape(unescape(segment))
	}
	if last := len(segments) - 1; last >= 0 && slices.Contains(indexPages, segments[last]) {
		segments = segments[:last]
	}
	return segments
}

// PrefixesOver returns those of the prefixes that a key lies under, in any spelling of its page, the narrowest first.
func PrefixesOver(key string, prefixes []string) []string {
	over := slices.DeleteFunc(slices.Clone(prefixes), func(prefix string) bool {
		namesFolder := IsURL(key) && IsURL(prefix) && !strings.Contains(prefix, "?")
		return !UnderPrefix(key, prefix) && (!namesFolder || !strings.HasPrefix(folderOf(key), folderOf(prefix)))
	})
	slices.SortFunc(over, func(a, b string) int { return cmp.Or(len(folderOf(b))-len(folderOf(a)), len(b)-len(a)) })
	return over
}

// folderOf returns the one spelling of an address's host and path, with a slash after each part.
func folderOf(address string) string {
	origin, segments, _ := splitURL(address)
	return strings.Join(append([]string{hostOf(origin)}, pathOf(segments)...), "/") + "/"
}

// splitURL leaves out what KeyOfURL does. The first segment is the empty one before the path's first slash.
func splitURL(address string) (origin string, segments, parameters []string) {
	parts := urlParts.FindStringSubmatch(address)
	given := strings.Split(strings.ReplaceAll(parts[2], `\`, "/"), "/")
	for i, segment := range given {
		dots := unescape(segment)
		if dots == ".." && len(segments) > 1 {
			segments = segments[:len(segments)-1]
		}
		if dots != "." && dots != ".." {
			segments = append(segments, segment)
		} else if i == len(given)-1 {
			segments = append(segments, "")
		}
	}
	parameters = slices.DeleteFunc(strings.Split(parts[3], "&"), func(p string) bool { return p == "" || trackingParameter.MatchString(p) })
	return parts[1], segments, parameters
}

var percentEscapes = regexp.MustCompile(`(?:%[[:xdigit:]]{2})+`)

// unescape leaves a percent sign that starts no escape, as in "100%".
func unescape(text string) string {
	return norm.NFC.String(percentEscapes.ReplaceAllStringFunc(text, func(escapes string) string {
		unescaped, _ := url.PathUnescape(escapes) // The pattern admits only what it can read.
		return unescaped
	}))
}

func hostOf(origin string) string {
	_, host, _ := strings.Cut(strings.ToLower(origin), "://")
	host = strings.TrimSuffix(strings.TrimSuffix(host, ":80"), ":443")
	if ascii, err := idna.Punycode.ToASCII(unescape(host)); err == nil {
		return ascii
	}
	return host
}
