package api

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func aliased(count int, field string) string {
	return strings.Join(times(count, func(i int) string { return fmt.Sprintf("a%d: %s", i, field) }), " ")
}

// nested repeats a selection, whose braces are left open, inside itself.
func nested(count int, opening string) string {
	return strings.Repeat(opening, count) + "__typename" + strings.Repeat("}", count*strings.Count(opening, "{"))
}

// doubling is a chain of fragments of which each spreads the next twice.
func doubling(count int, onType, twice string) string {
	fragments := times(count, func(i int) string {
		return fmt.Sprintf("fragment F%d on %s { %s }", i, onType, strings.ReplaceAll(twice, "NEXT", fmt.Sprint("...F", i+1)))
	})
	return fmt.Sprintf("%s fragment F%d on %s { __typename }", strings.Join(fragments, " "), count, onType)
}

const hundredCubed = "posts(first: %[1]s) { nodes { conversations(first: %[1]s) { nodes { replies(first: %[1]s) { nodes { id } } } } } }"

var excessive = map[string]string{
	"tokens":                    "{ " + strings.Repeat("__typename ", 5001) + "}",
	"unclosed nesting":          strings.Repeat("{a", 100_000),
	"nested values":             "{ nodes(ids: " + strings.Repeat("[", 100_000) + ") { id } }",
	"depth":                     "{ post(key: \"k\") { pinnedReply { " + nested(19, "replyTo { ") + " } } }",
	"depth through fragments":   "{ post(key: \"k\") { pinnedReply { ...F0 } } } " + doubling(20, "Reply", "replyTo { NEXT }"),
	"aliases":                   "{ " + aliased(51, "__typename") + " }",
	"aliases through fragments": "{ post(key: \"k\") { pinnedReply { ...F0 } } } " + doubling(12, "Reply", "a: replyTo { NEXT } b: replyTo { NEXT }"),
	"doubling fragments":        "{ ...F0 } " + doubling(100, "Query", "NEXT NEXT"),
	"page sizes":                "{ " + fmt.Sprintf(hundredCubed, "100") + " }",
	"page sizes in a variable":  "query($n: Int) { " + fmt.Sprintf(hundredCubed, "$n") + " }",
	"page sizes in a default":   "query($m: Int = 100) { " + fmt.Sprintf(hundredCubed, "$m") + " }",
	"page sizes by last":        "{ " + strings.ReplaceAll(fmt.Sprintf(hundredCubed, "100"), "first", "last") + " }",
	"default page sizes":        "{ posts { nodes { " + nested(4, "replies { nodes { post { ") + " } } }",
	"a product that overflows":  "{ post(key: \"k\") { pinnedReply { " + nested(16, "ancestors(last: 100) { ") + " } } }",
	"numbered pages":            "{ room(key: \"k\") { " + nested(3, "commentPage(pageSize: 100) { nodes { room { ") + " } }",
	"transcripts":               "{ posts(first: 100) { nodes { conversations(first: 10) { nodes { transcript(first: 1000) } } } } }",
	"introspection":             "{ " + aliased(45, "__schema { types { fields { type { fields { name description args { name } } } } } }") + " }",
	"a mutation's payload":      `mutation { createPost(input: {body: "x"}) { post { ` + nested(3, "replies(first: 100) { nodes { post { ") + " } } }",
}

func TestExcessiveRequestsAreRefusedUnderAMemoryCap(t *testing.T) {
	slow(t)
	t.Parallel()
	s := startCapped(t, 160)
	lily := s.member(t, "Lily")
	socket, args := lily.Connect(t), vars{"n": 100}

	change := s.during(t, func() {
		for name, query := range excessive {
			responses := together(t, times(8, func(i int) request { return request{lily, fmt.Sprintln(query, "#", i), args} }))
			assert.Equal(t, map[string]int{tooComplex: 8}, outcomes(responses), "%s: %.200s", name, responses[0].Body)
			assert.Equal(t, tooComplex, socket.Subscribe(t, query, args).Result(t).Code(), name)
		}
		oversized := lily.postJSON(t, vars{"query": "{ __typename } #" + strings.Repeat("x", 256<<10)}, nil)
		assert.Equal(t, http.StatusRequestEntityTooLarge, oversized.status)
		assert.Equal(t, tooComplex, oversized.graphQL(t).Code())
	})

	assert.Zero(t, change.Sum("parley_commit_batch_size_count"))
	assert.Zero(t, change.Sum("parley_timeline_pages_total"))
}

func TestARequestOfUnknownLengthOrInAURLHasTheSameLimit(t *testing.T) {
	t.Parallel()
	guest := sharedSite(t, sqlite).guest()
	padded := "{ __typename } #" + strings.Repeat("x", 257<<10)
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, guest.URL+"/graphql", strings.NewReader(toJSON(t, vars{"query": padded})))
	require.NoError(t, err)
	req.Header.Set("Content-Type", plainJSON)
	req.ContentLength = -1

	res, err := rawClient.Do(req)

	require.NoError(t, err)
	defer res.Body.Close()
	assert.Equal(t, http.StatusRequestEntityTooLarge, res.StatusCode)
	assert.Equal(t, http.StatusRequestURITooLong, guest.get(t, byGET("query", padded)).status)
}

func TestWhatARealScreenNeedsIsWithinTheLimits(t *testing.T) {
	t.Parallel()
	guest := sharedSite(t, sqlite).guest()

	for _, query := range []string{
		introspection.Query,
		"{ " + aliased(50, "__typename") + " }",
		"{ post(key: \"k\") { pinnedReply { " + nested(17, "replyTo { ") + " } } }",
		"{ __typename } #" + strings.Repeat("x", 255<<10),
		`{ post(key: "k") { transcript(first: 1000) replies(first: 100) { nodes { body author { name } ancestors { body author { name } } } } } }`,
	} {
		guest.Must(t, query, nil)
	}
}

func TestADocumentsCostIsCheckedAgainstEachRequestsVariables(t *testing.T) {
	t.Parallel()
	guest, query := sharedSite(t, sqlite).guest(), excessive["page sizes in a variable"]

	guest.Must(t, query, vars{"n": 1})
	for _, size := range []any{100, "100", 100.0} {
		assert.Error(t, guest.Send(t, query, vars{"n": size}).Err(), "%#v", size)
	}
	guest.Must(t, query, vars{"n": 2})
}

func TestASubscriptionMayCostLessThanAQuery(t *testing.T) {
	onOneSite(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		post := lily.createPost(t, "post")
		const fields = "conversations(first: 50) { nodes { replies(first: 20) { nodes { body } } } }"
		lily.post(t, post, fields)

		events := lily.Subscribe(t, `subscription($id: ID!) { postEvents(postId: $id) { ... on ReplyAdded { edge { node { post { `+fields+` } } } } } }`, vars{"id": post})

		assert.Equal(t, tooComplex, events.Failure(t).Code)
	})
}

func TestFragmentsThatFormACycleAreAnError(t *testing.T) {
	t.Parallel()
	res := sharedSite(t, sqlite).guest().Send(t, "{ ...A } fragment A on Query { ...B } fragment B on Query { ...A }", nil)

	assert.NotContains(t, []string{"", "INTERNAL"}, res.Code())
}
