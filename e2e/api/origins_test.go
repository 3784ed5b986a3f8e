package api

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/parley/parley/internal/app"
)

// admits reports whether a page at an origin could use the API, and checks that CORS and websockets agree on it.
func admits(t *testing.T, s *site, origin string) bool {
	t.Helper()
	guest := s.guest()
	preflight := guest.http(t, http.MethodOptions, "/graphql", "", headers{
		"Origin": origin, "Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,content-type",
	})
	from := headers{"Origin": origin}
	query, refusal := guest.postJSON(t, vars{"query": "{ __typename }"}, from), guest.withToken("nonsense").postJSON(t, vars{}, from)
	_, status := guest.upgrade(t, http.Header{"Origin": {origin}}, modern)

	assert.Contains(t, []int{http.StatusSwitchingProtocols, http.StatusForbidden}, status)
	admitted := status == http.StatusSwitchingProtocols
	for _, got := range []answer{preflight, query, refusal} {
		allowed := got.header.Get("Access-Control-Allow-Origin")
		assert.Equal(t, admitted, allowed == origin || allowed == "*", "%s got %v", origin, got.header)
		assert.Empty(t, got.header.Get("Access-Control-Allow-Credentials"), "tokens are no cookies")
	}
	return admitted
}

func TestByDefaultOnlyTheSameOriginIsAdmitted(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		for _, origin := range []string{"https://blog.example", "http://127.0.0.1", "null"} {
			assert.False(t, admits(t, s, origin), origin)
		}
		guest := s.guest()
		_, status := guest.upgrade(t, http.Header{"Origin": {guest.URL}}, modern)
		assert.Equal(t, http.StatusSwitchingProtocols, status)
	})
}

func TestOneSettingAdmitsOriginsToCORSAndWebsockets(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite, func(config *app.Config) {
		config.AllowedOrigins = []string{"https://blog.example", "https://*.shop.example"}
	})

	for origin, want := range map[string]bool{
		"https://blog.example":               true,
		"https://eu.shop.example":            true,
		"http://blog.example":                false,
		"https://blog.example:8443":          false,
		"https://blog.example.other.example": false,
		"https://myshop.example":             false,
	} {
		assert.Equal(t, want, admits(t, s, origin), origin)
	}
}

func TestAStarAdmitsEveryOrigin(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite, func(config *app.Config) { config.AllowedOrigins = []string{"*"} })

	assert.True(t, admits(t, s, "https://anywhere.example"))
}

func TestTheDemosSignInNeedsItsFlagItsOriginAndItsHost(t *testing.T) {
	t.Parallel()
	demo := newSite(t, sqlite, func(config *app.Config) { config.Demo, config.AllowedOrigins = true, []string{"*"} }).guest()
	const path, tokenStart = "/demo/users", "eyJ"

	assert.Contains(t, demo.get(t, path).text(t), tokenStart)
	assert.NotContains(t, sharedSite(t, sqlite).guest().get(t, path).text(t), tokenStart)
	for _, with := range []headers{{"Origin": "https://blog.example"}, {"Host": "blog.example"}} {
		assert.NotContains(t, demo.http(t, http.MethodGet, path, "", with).text(t), tokenStart, with)
	}
}
