package blog

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/parley/parley/internal/archive/dehtml"
	"github.com/parley/parley/internal/domain"
)

const (
	maxNameSize = 200
	maxIDSize   = 100
)

// site is an export as it was read: its text in a spool, and in memory only what puts it in order.
type site struct {
	Options
	spool *spool
	pages []pageNode
	// pageIndex finds a page by the digest of the ID that its comments know it by.
	pageIndex map[int64]int32
	// hiddenItems says why a WordPress item is left out, by the digest of its post_id.
	hiddenItems map[int64]string
	// names holds those of Disqus accounts, for mentions.
	names    map[int64]string
	comments []commentNode
}

type pageNode struct {
	span
	hasComments, visited bool
}

func (s *site) addPage(id string, page *Page) error {
	page.URL, page.Title = strings.TrimSpace(dehtml.WithoutControls(page.URL)), tidyLine(page.Title, domain.MaxTextSize)
	if page.locate(s.Rewrites); hasLostBytes(page.URL + page.Title) {
		page.Notes = append(page.Notes, lostBytesNote)
	}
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
	if c.Source.HTML != "" {
		c.Text, c.IsMarkdown = c.Source.Text(), c.IsMarkdown || s.Markdown
	}
	if !c.IsMarkdown && !disqusMention.MatchString(c.Source.HTML) {
		c.Source = dehtml.Source{}
	}
	if c.fit(); hasLostBytes(c.Text + c.Author.Name) {
		c.Notes = append(c.Notes, lostBytesNote)
	}
	switch {
	case c.Spam && !s.HoldSpam:
		c.LeftOut = "spam"
	case c.LeftOut == "" && isBlank(c.Text):
		c.LeftOut = "empty"
	case c.Spam:
		c.Pending, c.Notes = true, append(c.Notes, "spam, and held for review")
	}
	if c.ID == "" {
		c.ID = c.fingerprint()
	}
	at, err := s.spool.put(c)
	s.comments = append(s.comments, commentNode{span: at})
	return err
}

// addPageOnce is for the formats in which each comment describes its page.
func (s *site) addPageOnce(id string, page *Page) error {
	if _, known := s.pageIndex[domain.DerivedID(id)]; known {
		return nil
	}
	return s.addPage(id, page)
}

const cutNote = "cut to 64 KiB"

func (c *Comment) fit() {
	if len(c.Text) <= domain.MaxTextSize {
		return
	}
	if c.Text = cut(c.Text, domain.MaxTextSize); !slices.Contains(c.Notes, cutNote) {
		c.Notes = append(c.Notes, cutNote)
	}
}

// finishText makes the text that is stored. Until then it is plain, so that no option changes a fingerprint.
func (s *site) finishText(c *Comment) {
	if c.Source.HTML == "" {
		return
	}
	if c.Source.HTML = s.nameMentions(c.Source.HTML); c.IsMarkdown {
		c.Text = c.Source.Markdown()
	} else {
		c.Text = c.Source.Text()
	}
	c.fit()
}

// fingerprint stands for what a comment says, and names one that has no ID of its own.
func (c *Comment) fingerprint() string { return digest(c.Author.Name, c.Text, c.CreatedAt.String()) }

// newAuthor takes one name with one e-mail address for one person.
func newAuthor(name, email string) Author {
	name = tidyLine(name, maxNameSize)
	return Author{Name: name, Identity: domain.DerivedID(name, strings.ToLower(strings.TrimSpace(email)))}
}

// sourceID keeps the IDs of the systems apart, for a site that has used several.
func sourceID(system, id string) string {
	switch id = strings.TrimSpace(id); {
	case id == "" || id == "0":
		return ""
	case len(id) > maxIDSize || strings.ContainsRune(id, 0):
		id = digest(id)
	}
	return system + ":" + id
}

func digest(names ...string) string { return strconv.FormatInt(domain.DerivedID(names...), 36) }

// parseUTC reads a time without an offset. It returns zero for anything else, such as WordPress's 0000-00-00.
func parseUTC(text string) domain.Time { return domain.ParseTime(strings.TrimSpace(text) + "Z") }

const lostBytesNote = "has \ufffd in place of bytes that were not valid in the file's encoding"

func mendUTF8(text io.Reader) io.Reader { return unicode.UTF8.NewDecoder().Reader(text) }

func hasLostBytes(text string) bool { return strings.ContainsRune(text, utf8.RuneError) }

// tidyLine makes plain text of a name or a title.
func tidyLine(text string, maxSize int) string {
	if text = cut(strings.Join(strings.Fields(dehtml.Unescape(text)), " "), maxSize); isBlank(text) {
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
