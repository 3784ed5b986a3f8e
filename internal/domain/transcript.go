package domain

import (
	"cmp"
	"io"
	"strconv"
	"time"
	_ "time/tzdata" // Zones must work on a host that has none installed.
)

// MaxTranscriptReplies is the most replies in one transcript.
const MaxTranscriptReplies = 1000

// Locale is the language of a transcript or a reminder's description.
type Locale string

// The locales.
const (
	English Locale = "EN"
	Chinese Locale = "ZH"
)

// MarshalGQL writes the enum.
func (l Locale) MarshalGQL(w io.Writer) { _, _ = io.WriteString(w, strconv.Quote(string(l))) }

// UnmarshalGQL reads the enum.
func (l *Locale) UnmarshalGQL(value any) error {
	text, _ := value.(string)
	if *l = Locale(text); *l != English && *l != Chinese {
		return Errorf(CodeBadInput, "must be EN or ZH")
	}
	return nil
}

// LoadZone finds an IANA time zone.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, Invalid("timeZone", "is not an IANA time zone, such as Asia/Shanghai")
	}
	return zone, nil
}

type transcriptWords struct{ timeLayout, repliedTo, replyColon, deleted, anonymous string }

var transcriptLocales = map[Locale]transcriptWords{
	English: {"[2006-01-02 15:04:05] ", " replied to ", ": ", "[deleted]", "Anonymous"},
	Chinese: {"【2006-01-02 15:04:05】 ", " 回复 ", " :", "[已删除]", "匿名"},
}

// Transcriber words messages as the entries of a transcript.
type Transcriber struct {
	Locale Locale
	Zone   *time.Location
	Users  map[UserID]*User
}

// Entry words a post, whose parent is nil, or a reply.
func (t Transcriber) Entry(message, parent *Message) string {
	words := transcriptLocales[t.Locale]
	opening := message.CreatedAt.Std().In(t.Zone).Format(words.timeLayout) + t.name(message)
	body := message.Body
	if message.IsDeleted {
		body = words.deleted
	}
	if parent == nil {
		return opening + ": " + body
	}
	return opening + words.repliedTo + t.name(parent) + words.replyColon + body
}

func (t Transcriber) name(message *Message) string {
	words := transcriptLocales[t.Locale]
	if message.IsDeleted {
		return words.deleted
	}
	if author := t.Users[message.Author]; author != nil {
		return cmp.Or(author.Name, words.anonymous)
	}
	return words.anonymous
}
