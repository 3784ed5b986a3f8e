package api

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
)

// clock is when a message was written, as a transcript shows it in a time zone.
func clock(t *testing.T, reader person, id, zone string) string {
	t.Helper()
	location, err := time.LoadLocation(zone)
	require.NoError(t, err)
	return reader.read(t, "Message", id, "createdAt").Get("createdAt").Time().In(location).Format(time.DateTime)
}

func TestAConversationsTranscriptInChinese(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th, guest := newThread(t, s), s.guest()
		at := func(id string) string { return "【" + clock(t, guest, id, "Asia/Shanghai") + "】" }

		got := guest.read(t, "Conversation", th.conversation, `transcript(locale: ZH, timeZone: "Asia/Shanghai")`)

		assertList(t, got.Get("transcript"),
			at(th.post)+" Lily: 今天很开心",
			at(th.root)+" Tom 回复 Lily :是吗",
			at(th.middle)+" Kay 回复 Tom :她肯定很开心啦，因为……",
			at(th.leaf)+" Lily 回复 Kay :恩，今天去玩了")
	})
}

func TestAPostsTranscriptInEnglishInAnyTimeZone(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th, guest := newThread(t, s), s.guest()
		for zone, field := range map[string]string{
			"UTC":              "transcript",
			"Asia/Kathmandu":   `transcript(timeZone: "Asia/Kathmandu")`,
			"America/St_Johns": `transcript(timeZone: "America/St_Johns", locale: EN)`,
		} {
			at := func(id string) string { return "[" + clock(t, guest, id, zone) + "]" }

			assertList(t, guest.post(t, th.post, field).Get("transcript"),
				at(th.post)+" Lily: 今天很开心",
				at(th.root)+" Tom replied to Lily: 是吗",
				at(th.second)+" Kay replied to Lily: me too",
				at(th.middle)+" Kay replied to Tom: 她肯定很开心啦，因为……",
				at(th.leaf)+" Lily replied to Kay: 恩，今天去玩了")
		}
	})
}

func TestATranscriptIsThePostAndItsFirstReplies(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th, guest := newThread(t, s), s.guest()
		all := testclient.Strings(guest.post(t, th.post, "transcript(first: 1000)").Get("transcript"))

		for _, first := range []int{0, 2} {
			assertList(t, guest.post(t, th.post, fmt.Sprintf("transcript(first: %d)", first)).Get("transcript"), all[:1+first]...)
		}
	})
}

func TestATranscriptFollowsEditsAndForgetsWhatWasDeleted(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		th, guest := newThread(t, s), s.guest()
		guest.read(t, "Conversation", th.conversation, "transcript")

		th.tom.delete(t, th.root)
		th.lily.edit(t, th.leaf, "two\nlines")

		got := guest.read(t, "Conversation", th.conversation, "transcript").Get("transcript")
		require.Len(t, got.Array(), 3)
		require.NotContains(t, got.Raw, "是吗")
		require.NotContains(t, got.Raw, "Tom")
		require.Contains(t, got.Get("2").String(), "Lily replied to Kay: two\nlines")
	})
}
