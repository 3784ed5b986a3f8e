package api

import (
	"encoding/xml"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/app"
)

type atomFeed struct {
	XMLName xml.Name `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string   `xml:"id"`
	Updated string   `xml:"updated"`
	Entries []struct {
		Title   string `xml:"title"`
		Author  string `xml:"author>name"`
		Updated string `xml:"updated"`
		Content string `xml:"content"`
		Link    struct {
			Href string `xml:"href,attr"`
		} `xml:"link"`
	} `xml:"entry"`
}

func (f atomFeed) contents() []string {
	return times(len(f.Entries), func(i int) string { return f.Entries[i].Content })
}

func (p person) feed(t *testing.T, query string) (feed atomFeed, etag string) {
	t.Helper()
	res, text := visit(t, http.MethodGet, p.URL+"/feed.atom"+query, "", "Authorization", "Bearer "+p.Token)
	require.Equal(t, "application/atom+xml; charset=utf-8", res.Get("Content-Type"), text)
	require.NoError(t, xml.Unmarshal([]byte(text), &feed))
	return feed, res.Get("ETag")
}

func withFeeds(config *app.Config) { config.PublicURL = publicURL + "/" }

func TestFeedsHaveTheNewestPublicReplies(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		admin, ada, page := s.admin(t), s.member(t, "<Ada>"), newPage()
		ofPage := "?url=" + url.QueryEscape(page+"/?utm_source=x")
		empty, _ := admin.feed(t, ofPage)
		assert.Equal(t, publicURL+"/feed.atom"+ofPage, empty.ID)
		assert.Empty(t, empty.Entries)
		post := admin.mutate(t, "createPost", vars{"key": page, "body": "Tea"}, "post { id }").Get("post.id").Str
		admin.do(t, "setBlockedWords", vars{"words": []string{"rutabaga"}})
		first := ada.mutate(t, "addReply", vars{"postId": post, "body": "*a* <b>]]>\x1b", "format": "MARKDOWN"}, "reply { id }").Get("reply.id").Str
		ada.reply(t, post, "Held rutabaga")
		ada.message(t, admin, "Private")
		ada.comment(t, admin.createRoom(t), "In a room")
		elsewhere := ada.reply(t, admin.createPost(t, "Another"), "Elsewhere")

		whole, etag := admin.feed(t, "")
		one, _ := admin.feed(t, ofPage)

		require.Equal(t, []string{"<p>Elsewhere</p>", "<p><em>a</em> &lt;b&gt;]]&gt;\ufffd</p>"}, whole.contents())
		assert.Equal(t, whole.Entries[1:], one.Entries)
		entry := one.Entries[0]
		assert.Equal(t, []string{"<Ada> on Tea", "<Ada>", page + "#parley-" + first, one.Updated}, []string{entry.Title, entry.Author, entry.Link.Href, entry.Updated})
		unchanged, _ := visit(t, http.MethodGet, ada.URL+"/feed.atom", "", "If-None-Match", etag)
		assert.Equal(t, http.StatusNotModified, unchanged.status)
		ada.delete(t, elsewhere)
		whole, newer := admin.feed(t, "")
		assert.Len(t, whole.Entries, 1)
		assert.NotEqual(t, etag, newer)
		bad, text := visit(t, http.MethodGet, ada.URL+"/feed.atom?url=%00", "")
		assert.Equal(t, http.StatusBadRequest, bad.status, text)
	}, withFeeds)
}
