package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAKeptQuestionIsOnlyItselfAndOutlivesItsBuffer(t *testing.T) {
	questions := []Question{
		{Text: []byte(`{"query":"{a}","variables":{"n":1}}`)},
		{Text: []byte(`{"query":"{a}","variables":{"n":1}}`), ByGuest: true},
		{Text: []byte(`{"query":"{a}","variables":{"n":2}}`)},
		{Text: []byte(`{"query":"{b}","variables":{"n":1}}`)},
		{Text: []byte(`{"variables":{"n":1},"query":"{a}"}`)},
		{Text: []byte(`{"query":"{a}"}`)},
		{Text: []byte(`query={a}`), IsGet: true},
	}
	for i, asked := range questions {
		borrowed := asked
		borrowed.Text = append([]byte(nil), asked.Text...)
		kept := borrowed.keep()
		clear(borrowed.Text)

		for j, other := range questions {
			assert.Equal(t, i == j, kept.is(other), "%s and %s", asked.Text, other.Text)
		}
		want, err := asked.Request()
		require.NoError(t, err)
		got, err := kept.request()
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}
