// Package markup turns a message's text into HTML that is safe to put in a page, in time linear in the text.
package markup

import (
	"context"
	"html"
	"regexp"
	"strings"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/memo"
)

// A node keeps this much Markdown with its HTML, and lets go of what nobody reads, such as deleted text.
const cacheSize, cacheIdle = 4 << 20, 10 * time.Minute

// Renderer renders each Markdown text once for all its readers. It must be closed.
type Renderer struct {
	images   ImageRule
	rendered memo.Cache[string, string]
}

// NewRenderer returns a Renderer that is safe for concurrent use.
func NewRenderer(images ImageRule) *Renderer {
	const entryOverhead = 128
	weigh := func(text, html string) int { return entryOverhead + len(text) + len(html) }
	return &Renderer{images: images, rendered: memo.NewWeighed(memo.Limits{Size: cacheSize, Idle: cacheIdle}, weigh)}
}

// HTML remembers Markdown by the text itself, so that no edit can leave it stale.
func (r *Renderer) HTML(ctx context.Context, text string, format domain.BodyFormat) (string, error) {
	if format == domain.FormatPlain {
		return Plain(text), nil
	}
	// Rendering prose costs a third of what it costs to add it to the cache.
	if isProse(text) {
		return prose(text), nil
	}
	return r.rendered.Load(ctx, text, func() (string, error) { return markdownWith(text, r.images), nil })
}

// Close frees the cache.
func (r *Renderer) Close() { r.rendered.Close() }

var (
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	blankLines = regexp.MustCompile(`\n([ \t]*\n)+`)
)

// Plain keeps paragraphs and line breaks, and makes links of addresses. It is one pass, and not worth a cache.
func Plain(text string) string {
	if strings.Contains(text, "\r") { // The replacer would copy the text even without one.
		text = lineEnds.Replace(text)
	}
	text = strings.Trim(text, "\n")
	if text == "" {
		return ""
	}
	var out strings.Builder
	out.Grow(len(text) + len("<p></p>"))
	paragraphs := []string{text}
	if strings.Contains(text, "\n") {
		paragraphs = blankLines.Split(text, -1)
	}
	for _, paragraph := range paragraphs {
		out.WriteString("<p>")
		for paragraph != "" {
			start, end := FindAddress(paragraph)
			out.WriteString(strings.ReplaceAll(html.EscapeString(paragraph[:start]), "\n", "<br>"))
			if address := paragraph[start:end]; address != "" {
				out.WriteString(linkTag(withScheme(address)) + html.EscapeString(address) + "</a>")
			}
			paragraph = paragraph[end:]
		}
		out.WriteString("</p>")
	}
	return out.String()
}
