package blog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// artran is one comment of Artalk's list, with its page and its site.
type artran struct {
	ID          scalar  `json:"id"`
	Parent      scalar  `json:"rid"`
	Content     *scalar `json:"content"`
	CreatedAt   scalar  `json:"created_at"`
	IsPending   scalar  `json:"is_pending"`
	IsPinned    scalar  `json:"is_pinned"`
	IsCollapsed scalar  `json:"is_collapsed"`
	Name        scalar  `json:"nick"`
	Email       scalar  `json:"email"`
	Link        scalar  `json:"link"`
	Page        *scalar `json:"page_key"`
	PageTitle   scalar  `json:"page_title"`
	AdminOnly   scalar  `json:"page_admin_only"`
	SiteName    scalar  `json:"site_name"`
	SiteURLs    scalar  `json:"site_urls"`
}

// scalar is a value as text. Artalk writes only strings, but converters also write numbers and booleans.
type scalar string

func (s *scalar) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	token, err := d.ReadToken()
	switch {
	case err != nil || token.Kind() == 'n':
		return err
	case token.Kind() == '{' || token.Kind() == '[':
		return errors.New("not a single value")
	}
	*s = scalar(token.String())
	return nil
}

func (s scalar) isSet() bool {
	set, _ := strconv.ParseBool(strings.TrimSpace(string(s)))
	return set
}

func (s *site) parseArtrans(_ context.Context, export io.Reader) error {
	source := &io.LimitedReader{R: mendUTF8(export), N: maxElementSize}
	list := jsontext.NewDecoder(source, lenientJSON)
	_, err := list.ReadToken()
	item := 0
	for err == nil && list.PeekKind() != ']' {
		var a artran
		item, source.N = item+1, maxElementSize
		if err = json.UnmarshalDecode(list, &a); err == nil {
			err = s.addArtran(item, &a)
		}
	}
	switch {
	case source.N == 0:
		return fmt.Errorf("item %d of the list is larger than %d MiB", item, maxElementSize>>20)
	case err != nil:
		return fmt.Errorf("item %d of the list: %w", item, explainJSON(err))
	}
	_, _ = list.ReadToken() // The bracket was just peeked.
	if _, err := list.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("something follows the list: import each list from a file of its own")
	}
	return nil
}

func (s *site) addArtran(item int, a *artran) error {
	if a.Page == nil && a.Content == nil {
		return errors.New("it has no content and no page_key, so this is a JSON list but not Artalk's Artrans. " +
			"JSON Lines has one object on each line, as `jq -c '.[]'` writes")
	}
	key := strings.TrimSpace(string(*cmp.Or(a.Page, new(scalar))))
	page := digest(strings.TrimSpace(string(a.SiteName)), key)
	err := s.addPageOnce(page, &Page{Line: item, URL: key, Title: string(a.PageTitle), Closed: a.AdminOnly.isSet(), Site: publicSite(string(a.SiteURLs))})
	if err != nil {
		return err
	}
	c := &Comment{
		Line: item, ID: sourceID("artalk", string(a.ID)), Page: page, Parent: sourceID("artalk", string(a.Parent)),
		Author: newAuthor(string(a.Name), string(a.Email)), Pending: a.IsPending.isSet(), Pinned: a.IsPinned.isSet(),
	}
	c.Author.URL = strings.TrimSpace(string(a.Link))
	if err := c.setTime(string(a.CreatedAt)); err != nil {
		return err
	}
	if c.setMarkdown(string(*cmp.Or(a.Content, new(scalar)))); a.IsCollapsed.isSet() {
		c.Notes = append(c.Notes, "was collapsed, and is shown in full")
	}
	return s.addComment(c)
}

// publicSite returns the origin of the first of a site's addresses that is not a developer's own machine.
func publicSite(addresses string) string {
	for address := range strings.SplitSeq(addresses, ",") {
		parsed, err := url.Parse(strings.TrimSpace(address))
		if err == nil && parsed.Scheme != "" && strings.Contains(parsed.Hostname(), ".") && parsed.Hostname() != "127.0.0.1" {
			return parsed.Scheme + "://" + parsed.Host
		}
	}
	return ""
}
