package archive

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
)

func TestTheDefiningTranscript(t *testing.T) {
	onEachStack(t, func(t *testing.T, s *site) {
		s.importFile("testdata/conversation.jsonl")
		server := s.serve()
		got := server.Must(t, `{ post(key: "INFO20150815") { conversations { nodes { transcript(locale: ZH, timeZone: "Asia/Shanghai") } } } }`, nil)
		assert.Equal(t, []string{
			"【2015-08-15 20:26:30】 Lily: 今天很开心",
			"【2015-08-15 20:28:40】 Tom 回复 Lily :是吗",
			"【2015-08-15 20:30:27】 Kay 回复 Tom :她肯定很开心啦，因为……",
			"【2015-08-15 20:38:40】 Lily 回复 Kay :恩，今天去玩了",
		}, testclient.Strings(got.Get("post.conversations.nodes.0.transcript")))

		lily := server.as("user001").Must(t, `{ viewer { user { id } notifications { totalCount } } post(key: "INFO20150815") { author { id } } }`, nil)
		assert.Equal(t, lily.Get("post.author.id").Str, lily.Get("viewer.user.id").Str, "a user's id is their subject")
		assert.Equal(t, "0", lily.Get("viewer.notifications.totalCount").Raw, "importing reminds nobody")
	})
}

func TestInvalidRecordsAreNamedByLineAndTheRestImported(t *testing.T) {
	const then = `"createdAt":"2020-01-01T00:00:00Z"`
	reply := func(fields string) string { return `{"type":"reply","post":"p",` + fields + `}` }
	lines := []struct{ record, fault string }{
		{`{"type":"user","id":"u","name":"U"}`, ""},
		{`{"type":"post","id":"p","key":"p","body":"P",` + then + `}`, ""},
		{`{"type":"post","id":"other","key":"other",` + then + `}`, ""},
		{reply(`"id":"1","body":" ",` + then), "body is empty or blank"},
		{reply(`"id":"2","body":"a\u0000",` + then), "body contains a NUL character"},
		{reply(`"id":"3","body":"` + strings.Repeat("a", 65537) + `",` + then), "body is larger than 65536 bytes"},
		{reply(`"id":"4","body":"a"`), "createdAt is missing"},
		{reply(`"id":"5","body":"a","createdAt":"2020-01-01T00:00:00"`), "createdAt must be an RFC 3339 time"},
		{reply(`"id":"6","body":"a","createdAt":"2999-01-01T00:00:00Z"`), "createdAt is in the future"},
		{reply(`"id":7,"body":"a",` + then), "id must be a string"},
		{reply(`"body":"a",` + then), "id is empty or blank"},
		{reply(`"id":"8","body":"a","reply_to":"1",` + then), `"reply_to" is not a known field`},
		{reply(`"id":"9","body":"a","author":"stranger",` + then), "author is not the id of a user on an earlier line"},
		{reply(`"id":"good","body":"a","author":"u",` + then), ""},
		{`{"type":"reply","post":"other","id":"10","replyTo":"good","body":"a",` + then + `}`, "replyTo is not the id of an earlier reply to the same post"},
		{`{"type":"comment","room":"p","id":"11","body":"a",` + then + `}`, "room is not the id of a room on an earlier line"},
		{`{"type":"room","id":"m","title":"M"}`, "key is missing"},
		{`{"type":"user","id":"v","profileUrl":"javascript:alert(1)"}`, "profileUrl must be an http or https URL"},
		{`{"type":"like","user":"u","message":"good"}`, "type like belongs in an export"},
		{reply(`"id":"good","body":"b","createdAt":"2021-01-01T00:00:00Z"`), "id is that of another message here"},
		{reply(`"id":"good","body":"a","author":"u",` + then), ""},
		{`{"type":"post","id":"t","key":"t","title":"T",` + then + `}`, "title is not a field of a post"},
		{`{"type":"room","id":"m","key":"m","title":"M","deleted":true}`, "deleted is not a field of a room"},
		{`{"type":"user","id":"w","subject":"w"}`, "subject is not a field of a user"},
		{`{"type":"poll"}`, "type must be user, post"},
		{`"text"`, "the line is not a JSON object"},
	}
	onEachStack(t, func(t *testing.T, s *site) {
		var file strings.Builder
		for _, line := range lines {
			file.WriteString(line.record + "\n")
		}
		rehearsed := s.run(file.String(), "import", "-", "--dry-run")
		got := s.run(file.String(), "import", "-")
		assert.Contains(t, rehearsed.stdout, got.stdout)
		assert.True(t, got.failed)
		assert.Contains(t, got.stderr, "line 4: body is empty or blank (the first of 21 records that are not valid)")
		for i, line := range lines {
			if line.fault != "" {
				assert.Regexp(t, fmt.Sprintf(`%s.*: line %d\n`, regexp.QuoteMeta(line.fault), i+1), got.stdout)
			}
		}
		assert.Equal(t, 4, report(got.stdout).imported())
		assert.Equal(t, "2020-01-01T00:00 other \"\"\n2020-01-01T00:00 p \"P\"\n  2020-01-01T00:00 U \"a\"\n", outline(s.export()))
	})
}

func TestALaterFileThatReusesAnIDIsNotTakenForARepeat(t *testing.T) {
	onEachStack(t, func(t *testing.T, s *site) {
		s.importText(roomFile("one", 2))
		got := s.run(strings.ReplaceAll(roomFile("one", 3), "2020-", "2021-"), "import", "-")
		assert.True(t, got.failed)
		assert.Equal(t, tally{1, 0, 2}, report(got.stdout).tallies()["comment"])
	})
}

func TestIDsRestartInEveryFileEvenWhenFilesAreJoined(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite)
	s.importText(roomFile("one", 3) + roomFile("two", 2))
	rooms := s.serve().Must(t, `{ one: room(key: "one") { comments { totalCount } } two: room(key: "two") { comments { totalCount } } }`, nil)
	require.JSONEq(t, `{"one": {"comments": {"totalCount": 3}}, "two": {"comments": {"totalCount": 2}}}`, rooms.Raw)
}

// roomFile is a room whose comments say their own number, ten to each second.
func roomFile(key string, comments int) string {
	var file strings.Builder
	fmt.Fprintf(&file, `{"type":"user","id":"ada","name":"Ada"}`+"\n"+`{"type":"room","id":"m","key":%q,"title":"Room","createdAt":"2020-01-01T00:00:00Z"}`+"\n", key)
	for i := range comments {
		fmt.Fprintf(&file, `{"type":"comment","id":"%[1]d","room":"m","author":"ada","body":"%[1]d","createdAt":"2020-01-01T00:%02[2]d:%02[3]dZ"}`+"\n", i, i/600, i/10%60)
	}
	return file.String()
}
