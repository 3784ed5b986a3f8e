package blog

import (
	"strings"

	"github.com/parley/parley/internal/archive/dehtml"
)

// setMarkdown keeps Markdown as it is, unless it has HTML in it, which its system rendered and Parley would show as text.
func (c *Comment) setMarkdown(text string) {
	c.Text, c.IsMarkdown = strings.Trim(dehtml.WithoutControls(text), "\n"), true
	if source, isMixed := dehtml.OfMixed(c.Text); isMixed {
		c.Source, c.Notes = source, append(c.Notes, "its HTML became Markdown")
	}
}
