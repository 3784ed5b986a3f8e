package domain

import (
	"io"
	"time"
)

// Time is an instant in microseconds since 1970, which both databases store exactly. Zero means none.
type Time int64

const timeLayout = "2006-01-02T15:04:05.000000Z"

// TimeOf truncates t to microseconds.
func TimeOf(t time.Time) Time { return Time(t.UnixMicro()) }

// Std returns the instant in UTC.
func (t Time) Std() time.Time { return time.UnixMicro(int64(t)).UTC() }

// Add returns the instant d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Microseconds()) }

// Sub returns how long after earlier t is.
func (t Time) Sub(earlier Time) time.Duration { return time.Duration(t-earlier) * time.Microsecond }

func (t Time) String() string { return t.Std().Format(timeLayout) }

// MarshalGQL writes the DateTime scalar.
func (t Time) MarshalGQL(w io.Writer) {
	if t == 0 {
		_, _ = io.WriteString(w, "null")
		return
	}
	_, _ = w.Write(t.Std().AppendFormat(make([]byte, 0, len(timeLayout)+2), `"`+timeLayout+`"`))
}

// UnmarshalGQL reads the DateTime scalar.
func (t *Time) UnmarshalGQL(value any) error {
	text, _ := value.(string)
	parsed, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		return Errorf(CodeBadInput, "must be an RFC 3339 time with an offset, such as 2015-08-15T20:26:30+08:00")
	}
	*t = TimeOf(parsed)
	return nil
}
