// Package blog reads Disqus and WordPress exports, and tidies them into pages of plain-text comments.
package blog

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/parley/parley/internal/domain"
)

// Page is a Disqus thread or a WordPress post.
type Page struct {
	Line      int
	URL       string
	Title     string      `json:",omitzero"`
	CreatedAt domain.Time `json:",omitzero"`
	Closed    bool        `json:",omitzero"`
	// LeftOut is why it is not wanted.
	LeftOut string `json:",omitzero"`
	// AttachedTo is the ID of the WordPress item that decides who may see this one.
	AttachedTo string `json:",omitzero"`
	// Notes say how it was changed.
	Notes []string `json:",omitzero"`
	// ZoneOffset is how far the site's clock was ahead of UTC.
	ZoneOffset domain.Time `json:",omitzero"`
}

// Comment is a comment on a page.
type Comment struct {
	Line int
	// ID is unique within the page, and the same in every export of the site.
	ID string
	// Page is the page's URL, and Parent the ID of the comment that this one answers.
	Page      string
	Parent    string      `json:",omitzero"`
	Author    Author      `json:",omitzero"`
	Text      string      `json:",omitzero"`
	CreatedAt domain.Time `json:",omitzero"`
	// IsLocalTime is set while CreatedAt is still on the site's clock.
	IsLocalTime bool `json:",omitzero"`
	Pending     bool `json:",omitzero"`
	// Tombstone is set on an unwanted comment that others answer. It has no author and no text.
	Tombstone bool `json:",omitzero"`
	// LeftOut is why it is not wanted, and Notes say how a wanted one had to be changed.
	LeftOut string   `json:",omitzero"`
	Notes   []string `json:",omitzero"`
}

// Author is who wrote a comment. The zero Author is nameless.
type Author struct {
	// ID owes nothing to an e-mail address.
	ID   string `json:",omitzero"`
	Name string
	URL  string `json:",omitzero"`
	// Identity tells namesakes apart within one file.
	Identity int64
}

// Visitor is given every page and comment of a file once. A wanted comment comes after its page,
// its author and its parent.
type Visitor interface {
	Page(ctx context.Context, page *Page) error
	Author(ctx context.Context, line int, author *Author) error
	Comment(ctx context.Context, comment *Comment) error
}

// Read reads the whole export before it visits anything, so a broken one has no effect.
func Read(ctx context.Context, export io.Reader, rewrites []Rewrite, visitor Visitor) error {
	spool, err := newSpool()
	if err != nil {
		return err
	}
	defer spool.close()
	s := &site{spool: spool, rewrites: rewrites, pageIndex: map[int64]int32{}, hiddenItems: map[int64]string{}}
	if err := s.parse(export); err != nil {
		return err
	}
	if err := spool.flush(); err != nil {
		return err
	}
	return s.visit(ctx, visitor)
}

// Rewrite moves the pages under one URL to another.
type Rewrite struct{ from, to string }

// UnmarshalText reads OLD=NEW.
func (r *Rewrite) UnmarshalText(text []byte) error {
	var found bool
	if r.from, r.to, found = strings.Cut(string(text), "="); !found || r.from == "" {
		return errors.New("write it as OLD=NEW, such as http://old.example/=https://new.example/")
	}
	if strings.HasSuffix(r.from, "/") != strings.HasSuffix(r.to, "/") && r.to != "" {
		return errors.New("end both OLD and NEW with a slash, or neither")
	}
	return nil
}

// rewrite leaves a note either way, so that a dry run shows a rule that fits nothing.
func (p *Page) rewrite(rewrites []Rewrite) {
	for _, r := range rewrites {
		if domain.UnderPrefix(p.URL, r.from) {
			p.URL, p.Notes = r.to+p.URL[len(r.from):], []string{"moved from " + r.from + " to " + r.to}
			return
		}
	}
	if len(rewrites) > 0 {
		p.Notes = []string{"not moved, as no --rewrite fits its URL"}
	}
}
