package blog

import (
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"
	"time"

	"github.com/parley/parley/internal/domain"
)

// disqusRef holds a dsq:id. The id element beside it is the site's own, and often empty.
type disqusRef struct {
	ID string `xml:"id,attr"`
}

type disqusThread struct {
	disqusRef
	Link      string `xml:"link"`
	Title     string `xml:"title"`
	CreatedAt string `xml:"createdAt"`
	IsClosed  flag   `xml:"isClosed"`
	IsDeleted flag   `xml:"isDeleted"`
}

type disqusPost struct {
	disqusRef
	Thread     disqusRef `xml:"thread"`
	Parent     disqusRef `xml:"parent"`
	Message    markup    `xml:"message"`
	CreatedAt  string    `xml:"createdAt"`
	IsDeleted  flag      `xml:"isDeleted"`
	IsSpam     flag      `xml:"isSpam"`
	IsApproved *flag     `xml:"isApproved"`
	Name       string    `xml:"author>name"`
	Username   string    `xml:"author>username"`
	Email      string    `xml:"author>email"`
}

// flag is a boolean that cannot make a file unreadable.
type flag bool

func (f *flag) UnmarshalText(text []byte) error {
	set, _ := strconv.ParseBool(strings.TrimSpace(string(text)))
	*f = flag(set)
	return nil
}

func (s *site) parseDisqus(d document) error {
	return d.children(func(element xml.StartElement) error {
		switch line := d.line(); element.Name.Local {
		case "thread":
			var thread disqusThread
			if err := d.DecodeElement(&thread, &element); err != nil {
				return err
			}
			return s.addPage(thread.ID, thread.page(line))
		case "post":
			var post disqusPost
			if err := d.DecodeElement(&post, &element); err != nil {
				return err
			}
			return s.addComment(post.comment(line))
		}
		return d.Skip()
	})
}

func (t *disqusThread) page(line int) *Page {
	page := &Page{Line: line, URL: t.Link, Title: t.Title, CreatedAt: disqusTime(t.CreatedAt), Closed: bool(t.IsClosed)}
	if t.IsDeleted {
		page.LeftOut = "deleted"
	}
	return page
}

func (p *disqusPost) comment(line int) *Comment {
	c := &Comment{
		Line: line, ID: sourceID("disqus", p.ID), Page: p.Thread.ID, Parent: sourceID("disqus", p.Parent.ID),
		Author: newAuthor(cmp.Or(strings.TrimSpace(p.Name), p.Username), p.Email),
		Text:   plainText(string(p.Message)), CreatedAt: disqusTime(p.CreatedAt), Pending: p.IsApproved != nil && !bool(*p.IsApproved),
	}
	if username := strings.TrimSpace(p.Username); username != "" {
		c.Author.ID, c.Author.Identity = digest("disqus", username), domain.DerivedID(username)
	}
	switch {
	case bool(p.IsSpam):
		c.LeftOut = "spam"
	case bool(p.IsDeleted):
		c.LeftOut = "deleted"
	}
	return c
}

// disqusTime reads UTC, which not every export marks as such.
func disqusTime(text string) domain.Time {
	return cmp.Or(parseTime(time.RFC3339, text), parseTime("2006-01-02T15:04:05", text))
}
