package api

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

const madeUpName = `User \d{6}`

// shownNames has a pattern for what others see of each name.
var shownNames = map[string]string{
	"lily@example.com": madeUpName, "Lily <lily+x@mail.example.org>": madeUpName, "莉莉＠例子.中国": madeUpName,
	"lily@\u200bexample.com": madeUpName, "\u202e\n": madeUpName,
	"Lily\r\nAdmin": "Lily Admin", "Lily\u2028Lee\u0085": "Lily Lee", "\u202eLi\u2067ly\u200f": "Lily",
	"@lily": "@lily", "Lily @ St. Ives": "Lily @ St. Ives", "山田\u3000花子": "山田\u3000花子", "علی\u200cرضا": "علی\u200cرضا", "👩\u200d🔬": "👩\u200d🔬",
}

func TestATokensNameIsShownOnOneLineAndNeverAsAnAddress(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		nameOf := func(with claims) string {
			return s.guest().read(t, "User", s.signIn(t, with).id, "name").Get("name").Str
		}

		for name, shown := range shownNames {
			assert.Regexp(t, "^"+shown+"$", nameOf(claims{"name": name}))
		}
		assert.Regexp(t, madeUpName, nameOf(claims{"preferred_username": "lily@example.com"}))
		assert.Equal(t, "lily", nameOf(claims{"name": "lily@example.com", "preferred_username": "lily"}))
	})
}

func TestAStoredNameIsShownByTheSameRules(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		db, tom, id := s.database(t), s.member(t, "Tom"), 0
		for name, shown := range shownNames {
			id++
			db.run(t, fmt.Sprintf("INSERT INTO users (id, subject, name, profile_at) VALUES (%d, 'old-%[1]d', '%s', 1)", id, name))

			user := tom.Must(t, "query($s: String!) { user(subject: $s) { id name } }", vars{"s": fmt.Sprint("old-", id)}).Get("user")

			assert.Regexp(t, "^"+shown+"$", user.Get("name").Str)
			assert.Equal(t, user.Get("name").Str, s.guest().read(t, "User", user.Get("id").Str, "name").Get("name").Str)
		}
	})
}

func TestATokenWithoutProfileClaimsLeavesTheProfileAlone(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		now := time.Now().Unix()
		lily := s.signIn(t, claims{"iat": now})
		profileAfter := func(with claims) string {
			return lily.reissued(t, with).viewer(t, "user { name avatarUrl profileUrl }").Get("user").Raw
		}
		const full = `{"name":"Lily","avatarUrl":"https://a.example/p.png","profileUrl":"https://a.example/p"}`

		assert.Equal(t, full, profileAfter(claims{"iat": now - 20, "name": "Lily", "picture": "https://a.example/p.png", "profile": "https://a.example/p"}))
		assert.Equal(t, full, profileAfter(claims{"iat": now + 1}))
		assert.Equal(t, `{"name":"Lily","avatarUrl":null,"profileUrl":null}`, profileAfter(claims{"iat": now - 10, "name": "Lily"}))
	})
}

func TestAKnownUserSignsInWhileProfilesCannotBeSavedUnlessErased(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		now := time.Now().Unix()
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		s.admin(t).do(t, "eraseUser", vars{"userId": tom.id})
		tom.reissued(t, claims{"iat": now + 300}).viewer(t, "id")
		refuse := "ALTER TABLE users ADD CHECK (name <> 'Renamed')"
		if s.config.DatabaseURL == "" {
			refuse = "CREATE TRIGGER refuse BEFORE UPDATE ON users WHEN new.name = 'Renamed' BEGIN SELECT RAISE(ABORT, 'disk is full'); END"
		}
		s.database(t).run(t, refuse)

		renewed := lily.reissued(t, claims{"name": "Renamed", "iat": now + 300})

		assertJSONf(t, renewed.viewer(t, "user { id name }"), `{"user": {"id": %q, "name": "Lily"}}`, lily.id)
		assertTurnedAway(t, tom.reissued(t, claims{"name": "Renamed", "iat": now - 1}), "issued before the erasure")
	})
}

func TestACrowdOfNewUsersSignsInTogetherAndEachStaysThemselves(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		erased := s.member(t, "Erased")
		erased.erase(t, erased)
		subjects := times(40, func(int) string { return rand.Text() })
		// Each subject comes twice, with different tokens, and an erased one among them.
		requests := times(2*len(subjects), func(i int) request {
			token := testclient.Token(t, testenv.Secret, claims{"sub": subjects[i/2], "name": subjects[i/2], "jti": i})
			return request{s.guest().withToken(token), "{ viewer { user { id name subject } } }", nil}
		})
		stale := testclient.Token(t, testenv.Secret, claims{"sub": erased.subject, "name": "Back", "iat": time.Now().Add(-time.Hour).Unix()})
		responses := together(t, append(requests, request{s.guest().withToken(stale), "{ viewer { id } }", nil}))
		for i, subject := range subjects {
			user := responses[2*i].Data.Get("viewer.user")
			assert.Equal(t, []string{subject, subject}, []string{user.Get("name").Str, user.Get("subject").Str})
			assert.Equal(t, responses[2*i].Body, responses[2*i+1].Body)
		}
		assert.Equal(t, unauthenticated, responses[len(requests)].Code())
	})
}
