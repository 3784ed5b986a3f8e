package blog

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/parley/parley/internal/domain"
)

const (
	maxNameSize = 200
	maxIDSize   = 100
)

// site is an export as it was read: its text in a spool, and in memory only what puts it in order.
type site struct {
	spool    *spool
	rewrites []Rewrite
	pages    []pageNode
	// pageIndex finds a page by the digest of the ID that its comments know it by.
	pageIndex map[int64]int32
	// hiddenItems says why a WordPress item is left out, by the digest of its post_id.
	hiddenItems map[int64]string
	comments    []commentNode
}

type pageNode struct {
	span
	hasComments, visited bool
}

func (s *site) addPage(id string, page *Page) error {
	page.URL, page.Title = strings.TrimSpace(page.URL), tidyLine(page.Title, domain.MaxTextSize)
	page.rewrite(s.rewrites)
	switch {
	case page.LeftOut != "":
	case isBlank(page.URL):
		page.LeftOut = "missing its URL"
	case len(page.URL) > domain.MaxKeySize:
		page.LeftOut = "at a URL too long for a key"
	}
	if page.CreatedAt > domain.TimeOf(time.Now()) {
		page.CreatedAt = 0
	}
	key := domain.DerivedID(id)
	if _, repeated := s.pageIndex[key]; repeated {
		page.LeftOut = "a repeat of an earlier thread's ID"
	} else if id != "" {
		s.pageIndex[key] = int32(len(s.pages)) //nolint:gosec // Memory ends long before.
	}
	at, err := s.spool.put(page)
	s.pages = append(s.pages, pageNode{span: at})
	return err
}

// addComment takes a comment whose Page is still the page's ID in the file.
func (s *site) addComment(c *Comment) error {
	if len(c.Text) > domain.MaxTextSize {
		c.Text, c.Notes = cut(c.Text, domain.MaxTextSize), append(c.Notes, "cut to 64 KiB")
	}
	if c.LeftOut == "" && isBlank(c.Text) {
		c.LeftOut = "empty"
	}
	if c.ID == "" {
		c.ID = c.fingerprint()
	}
	at, err := s.spool.put(c)
	s.comments = append(s.comments, commentNode{span: at})
	return err
}

// fingerprint stands for what a comment says, and names one that has no ID of its own.
func (c *Comment) fingerprint() string { return digest(c.Author.Name, c.Text, c.CreatedAt.String()) }

// newAuthor takes one name with one e-mail address for one person.
func newAuthor(name, email string) Author {
	name = tidyLine(name, maxNameSize)
	return Author{Name: name, Identity: domain.DerivedID(name, strings.ToLower(strings.TrimSpace(email)))}
}

// sourceID keeps the IDs of the two systems apart, for a site that has used both.
func sourceID(system, id string) string {
	switch id = strings.TrimSpace(id); {
	case id == "" || id == "0":
		return ""
	case len(id) > maxIDSize:
		id = digest(id)
	}
	return system + ":" + id
}

func digest(names ...string) string { return strconv.FormatInt(domain.DerivedID(names...), 36) }

// parseTime returns zero for anything but a time after 1970, such as WordPress's 0000-00-00.
func parseTime(layout, text string) domain.Time {
	parsed, _ := time.Parse(layout, strings.TrimSpace(text))
	return max(domain.TimeOf(parsed), 0)
}

// tidyLine makes plain text of a name or a title.
func tidyLine(text string, maxSize int) string {
	if text = cut(strings.Join(strings.Fields(withoutControls(html.UnescapeString(escapeBareAmpersands(text)))), " "), maxSize); isBlank(text) {
		return ""
	}
	return text
}

func isBlank(text string) bool { return domain.CheckKey("text", text, len(text)) != nil }

func cut(text string, maxSize int) string {
	const ellipsis = "…"
	if len(text) <= maxSize {
		return text
	}
	return strings.ToValidUTF8(text[:maxSize-len(ellipsis)], "") + ellipsis
}
