package domain_test

import (
	"errors"
	"testing"

	"github.com/parley/parley/internal/domain"
)

// checkParsed holds a parser to its two outcomes: the one spelling of a value, or an error that names the field.
func checkParsed(t *testing.T, text, printed, field string, err error) {
	t.Helper()
	if err == nil {
		if printed != text {
			t.Fatalf("%q was accepted, but is written %q", text, printed)
		}
		return
	}
	if refusal, ok := errors.AsType[*domain.Error](err); !ok || refusal.Code != domain.CodeBadInput || refusal.Field != field {
		t.Fatalf("%q gave %#v, want bad input in %s", text, err, field)
	}
}

func FuzzID(f *testing.F) {
	f.Add(domain.GlobalID{Type: domain.TypeUser, Owner: 7}.String())
	f.Add(domain.GlobalID{Type: domain.TypeReply, Owner: 7, Number: 1<<62 - 1}.String())
	f.Add("post_gAAAAAAAAAA")
	f.Add("post_AAAAAAAAAAc\n")
	f.Add("post_AAAAAAAA\nAA")
	f.Add("post_AAAAAAAAAAd")
	f.Add("_")
	f.Fuzz(func(t *testing.T, text string) {
		id, err := domain.ParseID("id", text)
		checkParsed(t, text, id.String(), "id", err)
		if id.Owner < 0 || id.Number < 0 {
			t.Fatalf("%q has a negative number: %+v", text, id)
		}
	})
}

func FuzzCursor(f *testing.F) {
	const place = 7
	list := domain.Cursors{Kind: domain.CursorMessages, Owner: place}
	f.Add(list.Format(domain.Position{Major: 1_439_641_590_000_000, Minor: 3}))
	f.Add(list.Format(domain.End))
	f.Add(domain.Cursors{Kind: domain.CursorMessages, Owner: place + 1}.Format(domain.Start))
	f.Add(domain.EventCursor{Stream: place, Version: domain.Version{Epoch: 2, Head: 9}}.String())
	f.Add(domain.EventCursor{Stream: place, Version: domain.Version{Epoch: 2, Head: -9}}.String())
	f.Fuzz(func(t *testing.T, text string) {
		position, err := list.Parse("before", text)
		checkParsed(t, text, list.Format(position), "before", err)
		if position.Next().Compare(position) <= 0 || position.Compare(domain.Start) < 0 || position.Compare(domain.End) >= 0 {
			t.Fatalf("%q is outside every list: %+v", text, position)
		}

		cursor, err := domain.ParseEventCursor("after", text, place)
		checkParsed(t, text, cursor.String(), "after", err)
		if cursor.Head < 0 {
			t.Fatalf("%q is before its stream: %+v", text, cursor)
		}
	})
}
