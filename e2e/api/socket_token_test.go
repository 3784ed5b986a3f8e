package api

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASocketTakesItsTokenFromInitThenItsHeadersThenTheUpgrade(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		const basic, nonsense, guest, refused = "Basic c2l0ZTpzZWNyZXQ=", "Bearer nonsense", "", "refused"
		lily, tom := "Bearer "+s.member(t, "Lily").Token, "Bearer "+s.member(t, "Tom").Token
		for i, row := range []struct {
			upgrade string
			init    vars
			want    string
		}{
			{lily, nil, "Lily"},
			{"bearer" + lily[len("Bearer"):], vars{"Authorization": "", "headers": nil}, "Lily"},
			{"", vars{"headers": vars{"authorization": lily, "other": 5}}, "Lily"},
			{tom, vars{"Authorization": lily}, "Lily"},
			{tom, vars{"headers": vars{"Authorization": lily}}, "Lily"},
			{nonsense, vars{"Authorization": lily, "headers": vars{"Authorization": tom}}, "Lily"},
			{basic, vars{"Authorization": lily}, "Lily"},
			{lily, vars{"headers": vars{"Authorization": basic}}, "Lily"},
			{basic, nil, guest},
			{"", vars{"headers": []string{"not an object"}}, guest},
			{nonsense, nil, refused},
			{"", vars{"headers": vars{"Authorization": nonsense}}, refused},
			{lily, vars{"Authorization": nonsense}, refused},
		} {
			for protocol, result := range map[string]string{modern: "next", legacy: "data"} {
				w, _ := s.guest().upgrade(t, http.Header{"Authorization": {row.upgrade}}, protocol)
				w.send(vars{"type": "connection_init", "payload": row.init})
				if row.want == refused {
					assert.Equal(t, 4403, w.closeCode(), "row %d", i)
					continue
				}
				w.expect("connection_ack")
				w.start("1", "{ viewer { user { name } } }", nil)
				assert.Equal(t, row.want, w.expect(result).Get("payload.data.viewer.user.name").String(), "row %d", i)
			}
		}
	})
}
