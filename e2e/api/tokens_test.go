package api

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/app"
	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

// reissued is the same user with a token that has other claims.
func (p person) reissued(t testclient.T, with claims) person {
	t.Helper()
	with["sub"] = p.subject
	return p.withToken(testclient.Token(t, testenv.Secret, with))
}

// untilItExpires uses a token that is about to expire. On a busy machine it may do so too early, and then use gets another.
func untilItExpires(t *testing.T, p person, use func(brief person) (inTime bool)) {
	t.Helper()
	eventually(t, true, func() bool { return use(p.reissued(t, claims{"exp": time.Now().Add(2 * time.Second).Unix()})) })
}

// signedWith signs exactly these claims.
func signedWith(t *testing.T, method jwt.SigningMethod, key any, keyID string, with claims) string {
	t.Helper()
	token := jwt.NewWithClaims(method, with)
	if keyID != "" {
		token.Header["kid"] = keyID
	}
	text, err := token.SignedString(key)
	require.NoError(t, err)
	return text
}

func inAnHour() int64 { return time.Now().Add(time.Hour).Unix() }

// assertTurnedAway checks that a token is an error everywhere, even for what a guest could read.
func assertTurnedAway(t *testing.T, p person, about string) {
	t.Helper()
	res := p.Send(t, "{ __typename }", nil)
	assert.Equal(t, []any{http.StatusUnauthorized, unauthenticated}, []any{res.Status, res.Code()}, about)
	socket, err := p.Dial(t.Context())
	if !assert.EqualValues(t, 4403, websocket.CloseStatus(err), about) && err == nil {
		socket.Close()
	}
}

func TestABadTokenIsAnErrorAndNeverAGuest(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		guest, secret := s.guest(), []byte(testenv.Secret)
		guest.Must(t, "{ __typename }", nil) // so that there is a shared answer to be tempted by
		good := claims{"sub": "lily", "exp": inAnHour()}
		with := func(changed claims) string { return testclient.Token(t, testenv.Secret, changed) }

		for name, token := range map[string]string{
			"not a token":         "nonsense",
			"another secret":      testclient.Token(t, strings.Repeat("x", 32), good),
			"another algorithm":   signedWith(t, jwt.SigningMethodHS512, secret, "", good),
			"unsigned":            signedWith(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, "", good),
			"no expiry":           signedWith(t, jwt.SigningMethodHS256, secret, "", claims{"sub": "lily"}),
			"expired":             with(claims{"sub": "lily", "exp": time.Now().Add(-time.Hour).Unix()}),
			"not valid yet":       with(claims{"sub": "lily", "nbf": inAnHour()}),
			"issued tomorrow":     with(claims{"sub": "lily", "iat": time.Now().Add(24 * time.Hour).Unix()}),
			"iat in milliseconds": with(claims{"sub": "lily", "iat": time.Now().UnixMilli()}),
			"a number as subject": with(claims{"sub": 42}),
			"no subject":          with(claims{}),
			"NUL in subject":      with(claims{"sub": "li\x00ly"}),
			"huge subject":        with(claims{"sub": strings.Repeat("s", 256)}),
		} {
			assertTurnedAway(t, guest.withToken(token), name)
		}
		basic := guest.postJSON(t, vars{"query": "{ __typename }"}, headers{"Authorization": "Basic bGlseQ=="})
		assert.Equal(t, http.StatusUnauthorized, basic.status)
	})
}

func TestATokenThatWasAcceptedIsRefusedOnceItExpires(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		var lily person
		untilItExpires(t, s.member(t, "Lily"), func(brief person) bool {
			lily = brief
			return brief.Send(t, "{ __typename }", nil).Err() == nil
		})

		eventually(t, unauthenticated, func() string { return lily.Send(t, "{ __typename }", nil).Code() })
	})
}

func TestAProfileFollowsTheNewestToken(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		ago := func(minutes int64) int64 { return time.Now().Unix() - 60*minutes }
		lily, guest := s.signIn(t, claims{"name": "Old", "iat": ago(30)}), s.guest()
		profile := func() string { return guest.read(t, "User", lily.id, "name avatarUrl profileUrl").Raw }

		lily.reissued(t, claims{"name": "New", "picture": "https://a.example/p.png", "profile": "https://a.example/p", "iat": ago(10)}).viewer(t, "id")
		const want = `{"name":"New","avatarUrl":"https://a.example/p.png","profileUrl":"https://a.example/p"}`
		eventually(t, want, profile)

		stale := lily.reissued(t, claims{"name": "Stale", "iat": ago(20)})
		assert.Equal(t, want, stale.viewer(t, "user { name avatarUrl profileUrl }").Get("user").Raw)
	})
}

func TestNoTokenWithoutIatFreezesAProfile(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		inDays := func(days int) int64 { return time.Now().AddDate(0, 0, days).Unix() }
		for _, days := range []int{30, 3650} {
			lily := s.signIn(t, claims{"name": "First", "iat": nil, "exp": inDays(days)})
			for _, later := range []claims{{"name": "Undated", "iat": nil, "exp": inDays(days + 1)}, {"name": "Dated", "iat": time.Now().Unix() + 5}} {
				lily = lily.reissued(t, later)
				eventually(t, later["name"].(string), func() string { return lily.viewer(t, "user { name }").Get("user.name").Str })
			}
		}
	})
}

func TestANameIsNeverTheSubjectAndAProfileHoldsNoScript(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		userOf := func(with claims) string {
			return s.signIn(t, with).viewer(t, "user { name avatarUrl profileUrl }").Get("user").Raw
		}

		assert.Contains(t, userOf(claims{"preferred_username": "lily"}), `"lily"`)
		for _, with := range []claims{{}, {"name": " "}, {"name": 5}, {"name": "nul\x00"}, {"picture": "javascript:f()", "profile": "javascript:f()"}} {
			assert.Regexp(t, `^{"name":"[^" ][^"]*","avatarUrl":null,"profileUrl":null}$`, userOf(with))
			assert.NotContains(t, userOf(with), "subject")
		}
	})
}

func TestTheRoleComesFromTheConfiguredClaimOfEachToken(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite, func(config *app.Config) { config.RoleClaim = "realm_access.roles" })
	lily := s.member(t, "Lily")
	roles := func(value any) claims { return claims{"realm_access": claims{"roles": value}} }

	for _, row := range []struct {
		with claims
		want string
	}{
		{roles("admin"), "ADMIN"},
		{roles([]any{"offline_access", 5, "moderator"}), "MODERATOR"},
		{roles([]string{"moderator", "admin"}), "ADMIN"},
		{roles("administrator"), "MEMBER"},
		{roles(true), "MEMBER"},
		{claims{"realm_access": "admin"}, "MEMBER"},
		{claims{"role": "admin"}, "MEMBER"},
	} {
		assert.Equal(t, row.want, lily.reissued(t, row.with).viewer(t, "role").Get("role").String(), row.with)
	}
}

func TestRolesAreReadFromFlagsObjectsAndNamesWithDots(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite, func(config *app.Config) {
		config.RoleClaim = "moderator, admin,roles,resource_access.app.example.com.roles,https://example.com/claims.admin"
	})
	lily := s.member(t, "Lily")

	for want, tokens := range map[string][]claims{
		"ADMIN": {
			{"admin": true}, {"moderator": true, "admin": true}, {"roles": claims{"admin": claims{"17": "example.com"}}},
			{"resource_access": claims{"app": claims{}, "app.example.com": claims{"roles": []string{"admin"}}}},
			{"https://example.com/claims": claims{"admin": true}},
		},
		"MODERATOR": {{"moderator": true, "admin": false}, {"roles": claims{"admin": false, "moderator": true}}},
		"MEMBER": {
			{"admin": false}, {"admin": "false"}, {"roles": true}, {"roles": claims{"admin": nil}}, {"roles": claims{"admin": "no"}},
			{"roles": claims{"admin": claims{}}}, {"roles": claims{"team": "admin"}},
		},
	} {
		for _, with := range tokens {
			assert.Equal(t, want, lily.reissued(t, with).viewer(t, "role").Get("role").String(), with)
		}
	}
}
