package api

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
	"github.com/parley/parley/internal/testenv"
)

type (
	vars   = testclient.Vars
	claims = testclient.Claims
)

// A person is a guest or a signed-in user, at one node.
type person struct {
	testclient.Client
	id, subject string
}

func (s *site) guest() person {
	next := s.nodes[s.visitors%len(s.nodes)]
	s.visitors++
	return person{Client: next.Client}
}

func (s *site) member(t testclient.T, name string) person {
	t.Helper()
	return s.signIn(t, claims{"name": name})
}

func (s *site) moderator(t testclient.T) person {
	t.Helper()
	return s.signIn(t, claims{"name": "Moderator", "role": "moderator"})
}

func (s *site) admin(t testclient.T) person {
	t.Helper()
	return s.signIn(t, claims{"name": "Admin", "role": "admin"})
}

func (s *site) members(t testclient.T, count int) []person {
	t.Helper()
	people := make([]person, count)
	for i := range people {
		people[i] = s.member(t, fmt.Sprint("Member ", i))
	}
	return people
}

// signIn makes a user's first request. Without a `sub` claim it is a user that nobody has seen.
func (s *site) signIn(t testclient.T, with claims) person {
	t.Helper()
	if with["sub"] == nil {
		with["sub"] = "subject-" + rand.Text()
	}
	p := s.guest().withToken(testclient.Token(t, testenv.Secret, with))
	user := p.viewer(t, "user { id subject }").Get("user")
	p.id, p.subject = user.Get("id").String(), user.Get("subject").String()
	return p
}

func (p person) withToken(token string) person {
	p.Token = token
	return p
}

func (p person) on(other node) person {
	p.URL = other.URL
	return p
}

func (p person) viewer(t testclient.T, fields string) gjson.Result {
	t.Helper()
	return p.Must(t, "{ viewer { "+fields+" } }", nil).Get("viewer")
}

// read fetches fields of a Node of the given type.
func (p person) read(t testclient.T, typeName, id, fields string) gjson.Result {
	t.Helper()
	return p.Must(t, nodeQuery(typeName, fields), vars{"id": id}).Get("node")
}

func (p person) room(t testclient.T, id, fields string) gjson.Result {
	t.Helper()
	return p.Must(t, "query($id: ID!) { room(id: $id) { "+fields+" } }", vars{"id": id}).Get("room")
}

func (p person) post(t testclient.T, id, fields string) gjson.Result {
	t.Helper()
	return p.Must(t, "query($id: ID!) { post(id: $id) { "+fields+" } }", vars{"id": id}).Get("post")
}

// mutate runs a mutation that should succeed, and returns the fields of its payload.
func (p person) mutate(t testclient.T, name string, input vars, fields string) gjson.Result {
	t.Helper()
	return p.Must(t, mutation(name, fields), vars{"input": input}).Get(name)
}

// do runs a mutation that should succeed, for its effect alone.
func (p person) do(t testclient.T, name string, input vars) {
	t.Helper()
	p.mutate(t, name, input, "__typename")
}

// refused runs a mutation that should fail with a code.
func (p person) refused(t testclient.T, code, name string, input vars) testclient.Error {
	t.Helper()
	failure := p.Fail(t, mutation(name, "__typename"), vars{"input": input})
	require.Equal(t, code, failure.Code, "%s: %s", name, failure.Message)
	return failure
}

func nodeQuery(typeName, fields string) string {
	return "query($id: ID!) { node(id: $id) { ... on " + typeName + " { " + fields + " } } }"
}

func mutation(name, fields string) string {
	inputType := strings.ToUpper(name[:1]) + name[1:] + "Input"
	return "mutation($input: " + inputType + "!) { " + name + "(input: $input) { " + fields + " } }"
}
