package history

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADoctoredSightingIsCaught(t *testing.T) {
	const during, racing, afterwards = 1, 2, 3
	for name, c := range map[string]struct {
		Sighting
		want []Kind
	}{
		"a member's page":              {Sighting{Span: Span{30, 31}, Reader: "ann", Admitted: true, Secrets: []Tag{during}}, nil},
		"an event racing the removal":  {Sighting{Span: Span{30, 80}, Reader: "ann", Admitted: true, Secrets: []Tag{racing}}, nil},
		"a refusal during the removal": {Sighting{Span: Span{54, 55}, Reader: "ann", Refused: true}, nil},
		"a page before she joined":     {Sighting{Span: Span{4, 5}, Reader: "ann", Admitted: true}, []Kind{Leaked}},
		"a page after she left":        {Sighting{Span: Span{61, 62}, Reader: "ann", Admitted: true}, []Kind{Leaked}},
		"an event after she left":      {Sighting{Span: Span{30, 80}, Reader: "ann", Admitted: true, Secrets: []Tag{afterwards}}, []Kind{Leaked}},
		"a page for a stranger":        {Sighting{Span: Span{30, 31}, Reader: "bob", Admitted: true}, []Kind{Leaked}},
		"a member who is refused":      {Sighting{Span: Span{30, 31}, Reader: "ann", Refused: true}, []Kind{Lost}},
	} {
		t.Run(name, func(t *testing.T) {
			h := New()
			h.Memberships.Add(Membership{User: "ann", Joined: Span{10, 20}, Left: Span{50, 60}})
			for tag, span := range map[Tag]Span{during: {25, 26}, racing: {59, 65}, afterwards: {70, 71}} {
				h.Secrets.Add(Secret{Span: span, Tag: tag})
			}
			h.Sightings.Add(c.Sighting)

			assert.Equal(t, c.want, kindsOf(h.Check()))
		})
	}
}

func kindsOf(violations []Violation) (kinds []Kind) {
	for _, violation := range violations {
		kinds = append(kinds, violation.Kind)
	}
	return kinds
}
