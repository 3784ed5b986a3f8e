package api

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	goimage "image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/app"
	"github.com/parley/parley/internal/identity/token"
)

const imagesURL = "https://comments.example"

func withUploadsBy(who string) setting {
	return func(config *app.Config) {
		config.PublicURL = imagesURL
		config.UploadsBy = who
	}
}

func withImages(config *app.Config) {
	config.UploadsBy = "member"
	config.ImageHosts = []string{"cdn.example"}
}

// picture is a PNG of noise, which takes about four bytes for each pixel.
func picture(t *testing.T, side int) string {
	t.Helper()
	noise := goimage.NewNRGBA(goimage.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, noise))
	return file.String()
}

func (p person) sendImage(t *testing.T, file string) answer {
	t.Helper()
	return p.http(t, http.MethodPost, "/images", file, nil)
}

// upload returns the image's signed address, and the one to put in a message.
func (p person) upload(t *testing.T, file string) (signed, address string) {
	t.Helper()
	got := p.sendImage(t, file)
	text := got.text(t)
	require.Equal(t, http.StatusOK, got.status, text)
	signed = gjson.Get(text, "url").Str
	address, _, _ = strings.Cut(signed, "?")
	return signed, address
}

// loads reports whether a browser gets the image at an address.
func (s *site) loads(t *testing.T, address string) bool {
	t.Helper()
	got := s.guest().get(t, strings.TrimPrefix(address, imagesURL))
	require.Contains(t, []int{http.StatusOK, http.StatusNotFound}, got.status, got.text(t))
	return got.status == http.StatusOK
}

var imageSource = regexp.MustCompile(`<img src="([^"]+)"`)

func sourceIn(t *testing.T, html gjson.Result) string {
	t.Helper()
	match := imageSource.FindStringSubmatch(html.Str)
	require.NotNil(t, match, html.Raw)
	return match[1]
}

func showing(address string, input vars) vars {
	input["body"] = "![A *view*](" + address + ")"
	input["format"] = "MARKDOWN"
	return input
}

func TestAnImageIsPublicOnlyWhileAPublishedMessageOfItsOwnerShowsIt(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		moderator, lily, tom := s.moderator(t), s.member(t, "Lily"), s.member(t, "Tom")
		signed, address := lily.upload(t, picture(t, 200))
		assert.Equal(t, []bool{true, false, false}, []bool{s.loads(t, signed), s.loads(t, address), s.loads(t, signed+"x")})

		post := moderator.createPost(t, "post")
		tom.do(t, "addReply", showing(signed, vars{"postId": post}))
		assert.False(t, s.loads(t, address), "only its owner can publish it")
		preview := func(p person) string {
			return sourceIn(t, p.Must(t, `query($body: String!) { preview(body: $body, format: MARKDOWN) }`, vars{"body": "![](" + address + ")"}).Get("preview"))
		}
		assert.Equal(t, []bool{true, false, false}, []bool{s.loads(t, preview(lily)), s.loads(t, preview(tom)), s.loads(t, preview(s.guest()))})

		moderator.do(t, "updatePlace", vars{"placeId": post, "requiresApproval": true})
		held := lily.mutate(t, "addReply", showing(signed, vars{"postId": post}), "reply { id }").Get("reply.id").Str
		assert.False(t, s.loads(t, address))
		assert.True(t, s.loads(t, sourceIn(t, moderator.read(t, "Reply", held, "bodyHtml").Get("bodyHtml"))))

		moderator.do(t, "approveMessage", vars{"messageId": held})
		assert.Equal(t, `<p><img src="`+address+`" loading="lazy" width="200" height="200" alt="A view"></p>`, s.guest().read(t, "Reply", held, "bodyHtml").Get("bodyHtml").Str)
		got := s.guest().get(t, strings.TrimPrefix(address, imagesURL))
		assert.Equal(t, []string{"image/png", "nosniff"}, []string{got.mediaType(), got.header.Get("X-Content-Type-Options")})
		stored, err := png.Decode(strings.NewReader(got.text(t)))
		require.NoError(t, err, "it has several parts")
		assert.Equal(t, 200, stored.Bounds().Dx())

		moderator.delete(t, held)
		assert.False(t, s.loads(t, address))
		assert.True(t, s.loads(t, sourceIn(t, moderator.Must(t, "{ removals { nodes { bodyHtml } } }", nil).Get("removals.nodes.0.bodyHtml"))))
		moderator.do(t, "restoreMessages", vars{"ids": []string{held}})
		assert.True(t, s.loads(t, address))

		moderator.do(t, "updatePlace", vars{"placeId": post, "requiresApproval": false})
		lily.edit(t, held, "no picture")
		assert.False(t, s.loads(t, address))
	}, withUploadsBy("member"))
}

func TestAPermanentDeletionTakesTheImagesThatNothingElseShows(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		moderator, lily, tom := s.moderator(t), s.member(t, "Lily"), s.member(t, "Tom")
		post := moderator.createPost(t, "post")
		show := func(p person, address string) string {
			return p.mutate(t, "addReply", showing(address, vars{"postId": post}), "reply { id }").Get("reply.id").Str
		}
		deleteForGood := func(id string) { moderator.do(t, "deleteMessage", vars{"id": id, "permanently": true}) }
		signed, address := lily.upload(t, picture(t, 20))
		draft, _ := lily.upload(t, picture(t, 21))

		deleteForGood(show(tom, address))
		assert.True(t, s.loads(t, signed), "it was not that author's")

		first, second, third := show(lily, address), show(lily, address), show(lily, address)
		deleteForGood(first)
		assert.True(t, s.loads(t, address), "other messages show it")

		moderator.delete(t, second)
		deleteForGood(third)
		assert.True(t, s.loads(t, signed), "a removal has it")

		deleteForGood(second)
		assert.False(t, s.loads(t, signed))
		assert.True(t, s.loads(t, draft))

		signed, address = lily.upload(t, picture(t, 22))
		deleteForGood(show(lily, address))
		assert.False(t, s.loads(t, signed))
	}, withUploadsBy("member"))
}

func TestAnImageInAChatOrAPrivateSpaceNeedsAnAddressThatExpires(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		_, group := newGroup(t, s.admin(t), lily, tom)
		_, address := lily.upload(t, picture(t, 4))
		comment := lily.mutate(t, "addComment", showing(address, vars{"roomId": group}), "comment { id }").Get("comment.id").Str
		direct := lily.mutate(t, "sendDirectMessage", showing(address, vars{"toUserId": tom.id}), "message { id }").Get("message.id").Str
		assert.False(t, s.loads(t, address))
		for _, message := range []string{comment, direct} {
			assert.True(t, s.loads(t, sourceIn(t, tom.read(t, "Message", message, "bodyHtml").Get("bodyHtml"))))
		}

		signedUntil := func(expiry time.Time) string {
			_, name, _ := strings.Cut(address, "/images/")
			sum := token.Secret(signInSecret).Sum("image", name, lily.id, fmt.Sprint(expiry.Unix()))
			return fmt.Sprintf("%s?signature=%d.%s", address, expiry.Unix(), base64.RawURLEncoding.EncodeToString(sum[:16]))
		}
		assert.Equal(t, []bool{true, false}, []bool{s.loads(t, signedUntil(time.Now().Add(time.Hour))), s.loads(t, signedUntil(time.Now().Add(-time.Second)))})
	}, withUploadsBy("member"), func(config *app.Config) { config.SignInSecret = signInSecret })
}

func TestOnlyOurImagesAndThoseOfListedHostsAreShown(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite, withUploadsBy(""), func(config *app.Config) { config.ImageHosts = []string{"CDN.example"} })
	assertJSONf(t, s.admin(t).Must(t, "{ site { imageHosts viewerCanUpload } }", nil), `{"site":{"imageHosts":["cdn.example"],"viewerCanUpload":false}}`)
	assert.Equal(t, http.StatusForbidden, s.admin(t).sendImage(t, picture(t, 1)).status)
	lily := s.member(t, "Lily")
	render := func(body string) gjson.Result {
		return lily.mutate(t, "createPost", vars{"body": body, "format": "MARKDOWN"}, "post { bodyHtml }").Get("post.bodyHtml")
	}
	assert.Equal(t, `<p><img src="https://cdn.example/a.png?x=1&amp;y=2" loading="lazy" alt="&#34;onload=&#34;x title"></p>`, render(`!["onload="x](https://cdn.example/a.png?x=1&y=2 "title")`).Str)
	const ours = "/images/abcdefghijklmnopqrstuvwxyz-3x4.jpg"
	assert.Equal(t, imagesURL+ours, sourceIn(t, render("![](https://old.example"+ours+"?track=1)")))
	for _, address := range []string{
		"https://other.example/a.png", "http://cdn.example/a.png", "https://cdn.example.other.example/a.png", "https://cdn.example@other.example/a.png",
		`https://other.example\@cdn.example/a.png`, "//other.example/a.png", "data:image/png;base64,AAAA", "https://cdn.example:8443/a.png",
	} {
		assert.NotContains(t, render("![x]("+address+")").Str, "<img src=\"https://o", address)
		assert.NotContains(t, render("![x]("+strings.ReplaceAll(address, `\`, `\\`)+")").Str, "<img", address)
	}
	assert.Equal(t, 20, strings.Count(render(strings.Repeat("![](https://cdn.example/a.png)", 25)).Str, "<img"))
}

func TestEachBoundOnUploadsHasItsOwnRefusal(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		refusal := func(p person, file string) string {
			got := p.sendImage(t, file)
			return fmt.Sprint(got.status, " ", got.graphQL(t).Err())
		}
		moderator, lily, banned := s.moderator(t), s.member(t, "Lily"), s.member(t, "Banned")
		moderator.do(t, "banUser", vars{"userId": banned.id})
		small := picture(t, 30)
		assert.Regexp(t, "^401", refusal(s.guest(), small))
		assert.Regexp(t, "^403 .*banned", refusal(banned, small))
		assert.Regexp(t, "^400 .*JPEG, PNG, GIF or WebP", refusal(lily, `<svg xmlns="http://www.w3.org/2000/svg"/>`))
		assert.Regexp(t, "^400 .*cut short", refusal(lily, small[:100]))

		lily.upload(t, small)
		assert.Regexp(t, "^403 .*your share", refusal(lily, small))
		moderator.upload(t, picture(t, 150))
		assert.Regexp(t, "^403 .*this site has no room", refusal(moderator, picture(t, 50)))
		for range 16 {
			refusal(lily, "")
		}
		assert.Regexp(t, "^429", refusal(lily, small))
		assert.Equal(t, []string{"2"}, s.database(t).rows(t, "SELECT COUNT(*) FROM images WHERE (SELECT SUM(size) FROM images) = (SELECT size FROM image_total)"))
	}, withUploadsBy("member"), func(config *app.Config) { config.UploadsMaxSize = "100KB" })
}

func TestImagesMoveThroughAnExportAndGoWhenUnusedOrErased(t *testing.T) {
	onOwnSites(t, func(t *testing.T, from *site) {
		moderator, lily := from.moderator(t), from.member(t, "Lily")
		post := moderator.createPost(t, "post")
		reply := func() (id, address string) {
			_, address = lily.upload(t, picture(t, 140))
			return lily.mutate(t, "addReply", showing(address, vars{"postId": post}), "reply { id }").Get("reply.id").Str, address
		}
		_, shown := reply()
		removed, restorable := reply()
		moderator.delete(t, removed)
		deleted, _ := reply()
		lily.delete(t, deleted)
		lily.upload(t, picture(t, 1))

		s := from.moveToOtherStack(t, withUploadsBy("member"))
		db := s.database(t)
		count := func(table string) func() int { return func() int { return len(db.rows(t, "SELECT 1 FROM "+table)) } }
		assert.Equal(t, from.guest().get(t, strings.TrimPrefix(shown, imagesURL)).text(t), s.guest().get(t, strings.TrimPrefix(shown, imagesURL)).text(t))
		assert.Equal(t, 4, count("images")())
		db.run(t, "UPDATE images SET created_at = 1")
		node := s.restart(t)
		eventually(t, 2, count("images"))
		moderator.on(node).do(t, "restoreMessages", vars{"ids": []string{removed}})
		assert.Equal(t, []bool{true, true}, []bool{s.loads(t, shown), s.loads(t, restorable)})

		lily.on(node).erase(t, lily)
		for _, table := range []string{"images", "image_parts", "image_uses", "image_total WHERE size <> 0"} {
			eventually(t, 0, count(table))
		}
	}, withUploadsBy("member"))
}

func TestUsersOfOurSignInChangeTheirNameAndPicture(t *testing.T) {
	onSignInSites(t, func(t *testing.T, s *site, office *postOffice) {
		owner := office.signIn(t, s, "owner@mail.example", "Editor")
		vi := s.visitor(t, "Vi")
		assertJSONf(t, vi.Must(t, "{ site { viewerCanUpload } }", nil), `{"site":{"viewerCanUpload":true}}`)
		signed, address := vi.upload(t, picture(t, 4))
		assertJSONf(t, vi.mutate(t, "updateProfile", vars{"name": "Violet", "avatarUrl": signed}, "user { name avatarUrl }"), `{"user":{"name":"Violet","avatarUrl":%q}}`, address)
		assert.True(t, s.loads(t, address))

		for _, bad := range []vars{{"name": "Edit0r"}, {"name": ""}, {"name": "vi@mail.example"}, {"avatarUrl": "https://other.example/a.png"}} {
			assert.Contains(t, bad, vi.refused(t, badInput, "updateProfile", bad).Field)
		}
		owner.refused(t, badInput, "updateProfile", vars{"avatarUrl": address})
		s.member(t, "Host's").refused(t, forbidden, "updateProfile", vars{"name": "Other"})
		assertJSONf(t, vi.mutate(t, "updateProfile", vars{"avatarUrl": nil}, "user { name avatarUrl }"), `{"user":{"name":"Violet","avatarUrl":null}}`)
		assert.False(t, s.loads(t, address))

		s.moderator(t).do(t, "banUser", vars{"userId": vi.id})
		vi.refused(t, forbidden, "updateProfile", vars{"name": "Still here"})
	}, withUploadsBy("visitor"))
}

func TestAChosenNameOutlastsTheProvidersAtTheNextSignIn(t *testing.T) {
	onOAuthSites(t, func(t *testing.T, s *site, p providers) {
		p.gitHub.is(t, vars{"id": 7, "login": "octo"})
		s.signInWith(t, "github").do(t, "updateProfile", vars{"name": "Chosen"})

		p.gitHub.is(t, vars{"id": 7, "login": "renamed"})
		assertJSONf(t, s.signInWith(t, "github").viewer(t, "user { name }"), `{"user":{"name":"Chosen"}}`)
	})
}

func TestAVisitorsImagesGoWithThemIntoAnAccount(t *testing.T) {
	onSignInSites(t, func(t *testing.T, s *site, office *postOffice) {
		const mailbox = "lily@mail.example"
		lily := office.signIn(t, s, mailbox, "Lily")
		visitor := s.visitor(t, "Vi")
		_, address := visitor.upload(t, picture(t, 4))
		input := vars{"postUrl": newPage(), "body": "![](" + address + ")", "format": "MARKDOWN"}
		visitor.do(t, "addReply", input)

		visitor.enter(t, "confirmEmail", office.ask(t, visitor, mailbox))
		assert.True(t, s.loads(t, address))

		// Only an image's owner can make it their picture.
		lily.do(t, "updateProfile", vars{"avatarUrl": address})
	}, withUploadsBy("visitor"))
}

func TestABadgeSaysWhatTheAuthorWasWhenTheyWrote(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		admin, lily, tom, kay := s.admin(t), s.member(t, "Lily"), s.member(t, "Tom"), s.member(t, "Kay")
		blogger := s.signIn(t, claims{"sub": "blogger"})
		badgesOn := func(site *site, ids ...string) []string {
			return times(len(ids), func(i int) string {
				return site.guest().Must(t, "query($id: ID!) { node(id: $id) { ... on Reply { authorBadge } ... on Comment { authorBadge } } }", vars{"id": ids[i]}).Get("node.authorBadge").Str
			})
		}
		space := admin.createSpace(t, vars{})
		admin.do(t, "setMembers", vars{"spaceId": space, "members": []vars{{"userId": tom.id, "role": "OWNER"}, {"userId": kay.id, "role": "MODERATOR"}}})
		post, room, page := lily.createPost(t, "post"), admin.createRoomIn(t, space), newPage()
		onPage := func(p person) string {
			return p.mutate(t, "addReply", vars{"postUrl": page, "body": "x"}, "reply { id }").Get("reply.id").Str
		}
		owners := []string{lily.reply(t, post, "x"), admin.comment(t, room, "x"), tom.comment(t, room, "x"), onPage(blogger)}
		moderators := []string{admin.reply(t, post, "x"), kay.comment(t, room, "x"), onPage(admin)}
		deleted := lily.reply(t, post, "x")
		lily.delete(t, deleted)
		admin.do(t, "setMembers", vars{"spaceId": space, "removeUserIds": idsOf(kay)})
		others := []string{deleted, kay.comment(t, room, "x"), blogger.reply(t, post, "x"), onPage(lily),
			admin.mutate(t, "addComment", vars{"roomId": room, "body": "x", "authorId": lily.id}, "comment { id }").Get("comment.id").Str}

		for _, site := range []*site{s, s.moveToOtherStack(t)} {
			assert.Equal(t, []string{"OWNER", "OWNER", "OWNER", "OWNER"}, badgesOn(site, owners...))
			assert.Equal(t, []string{"MODERATOR", "MODERATOR", "MODERATOR"}, badgesOn(site, moderators...))
			assert.Equal(t, make([]string, len(others)), badgesOn(site, others...))
		}
	}, func(config *app.Config) { config.PageOwner = "blogger" })
}

// declaringPixels is a PNG of a few bytes whose header says that it has that many pixels on each side.
func declaringPixels(t *testing.T, side uint32) string {
	file := []byte(picture(t, 1))
	binary.BigEndian.PutUint32(file[16:], side)
	binary.BigEndian.PutUint32(file[20:], side)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return string(file)
}

func TestHugeImagesAreRefusedAndPhotosAcceptedUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	s := startCapped(t, 192, "PARLEY_UPLOADS_BY=member", "PARLEY_PUBLIC_URL="+imagesURL)
	lily := s.member(t, "Lily")
	for file, cause := range map[string]string{declaringPixels(t, 10_000): "too many pixels", strings.Repeat("x", 16<<20+1): "larger than 16 MB"} {
		assert.ErrorContains(t, lily.sendImage(t, file).graphQL(t).Err(), cause)
	}
	// This is as large as is admitted. The decoder fills its memory before it finds that the last rows are missing.
	var largest bytes.Buffer
	require.NoError(t, png.Encode(&largest, goimage.NewNRGBA(goimage.Rect(0, 0, 5000, 5000))))
	largest.Truncate(largest.Len() - 100)
	for range 4 {
		assert.ErrorContains(t, lily.sendImage(t, largest.String()).graphQL(t).Err(), "cut short")
	}
	var photo bytes.Buffer
	require.NoError(t, jpeg.Encode(&photo, goimage.NewYCbCr(goimage.Rect(0, 0, 4000, 3000), goimage.YCbCrSubsampleRatio420), nil))
	_, address := lily.upload(t, photo.String())
	assert.Contains(t, address, "-2048x1536.jpg")
}
