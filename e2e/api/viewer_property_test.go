package api

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"pgregory.net/rapid"

	"github.com/parley/parley/internal/testclient"
)

// Answers are compared byte for byte with what each viewer gets alone. That execution may take its viewer fields from
// the same code as a shared one, so it is in turn compared with a model.
func TestRandomDocumentsGiveEachOfACrowdTheirOwnAnswer(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		schema := loadSchema(t)
		crowd := slices.Concat([]person{s.admin(t), s.moderator(t)}, s.members(t, 4), []person{s.guest()})
		hidden, readAt := s.member(t, "Lily").message(t, s.member(t, "Tom"), "private"), s.nodes[0]
		if s.config.DatabaseURL != "" {
			readAt = s.addNode(t) // so that no reader's node has seen the writes
		}

		rapid.Check(t, func(t *rapid.T) {
			m := newViewerModel(t, crowd, hidden)
			defer m.liftBans(t)
			m.change(t)
			for range 2 {
				newCrowdTrial(t, schema, m, readAt, ast.Query).query()
			}
			newCrowdTrial(t, schema, m, readAt, ast.Subscription).subscribe()
		})
	})
}

// A crowdTrial sends one random document as everyone, while likes and bans change.
type crowdTrial struct {
	t        *rapid.T
	schema   *ast.Schema
	model    *viewerModel
	set      ast.SelectionSet
	requests []request // one for each of the crowd
}

func newCrowdTrial(t *rapid.T, schema *ast.Schema, m *viewerModel, at node, operation ast.Operation) crowdTrial {
	document := randomDocument(schema, rapid.Uint64().Draw(t, "document"), operation)
	t.Log(document)
	parsed, problems := gqlparser.LoadQueryWithRules(schema, document, nil)
	require.Empty(t, problems)

	after := m.admin.postCursor(t, m.post.id())
	contrarian := rapid.IntRange(0, len(m.crowd)).Draw(t, "who sends other variables")
	requests := times(len(m.crowd), func(i int) request {
		args := vars{"after": after, "yes": i != contrarian, "no": i == contrarian}
		maps.Copy(args, m.arguments)
		return request{m.crowd[i].on(at), document, args}
	})
	return crowdTrial{t, schema, m, parsed.Operations[0].SelectionSet, requests}
}

func (tr crowdTrial) query() {
	for round := range 2 {
		if round > 0 {
			tr.model.change(tr.t)
		}
		alone := times(len(tr.requests), func(i int) request {
			return request{tr.requests[i].from, unshared(tr.requests[i].query), tr.requests[i].vars}
		})
		shared, want := together(tr.t, slices.Repeat(tr.requests, 2)), together(tr.t, alone)
		for i := range want {
			tr.check(i, tr.model.root, want[i], shared[i], shared[len(want)+i])
		}
	}
}

func (tr crowdTrial) subscribe() {
	var alone, shared []*testclient.Subscription
	for _, r := range tr.requests {
		socket := r.from.Connect(tr.t)
		alone, shared = append(alone, socket.Subscribe(tr.t, unshared(r.query), r.vars)), append(shared, socket.Subscribe(tr.t, r.query, r.vars))
	}
	for range 3 { // the first may be a replay, and the others are live
		root := tr.model.causeEvent(tr.t)
		for i := range alone {
			tr.check(i, root, alone[i].Result(tr.t), shared[i].Result(tr.t))
		}
		tr.model.change(tr.t)
	}
}

func (tr crowdTrial) check(viewer int, root modelObject, alone testclient.Response, shared ...testclient.Response) {
	execution := modelExecution{tr.schema, tr.model.crowd[viewer], tr.requests[viewer].vars}
	want, err := json.Marshal(vars{"data": execution.complete(root, tr.set)})
	require.NoError(tr.t, err)
	require.JSONEq(tr.t, string(want), alone.Body, "viewer %d, alone", viewer)
	for _, res := range shared {
		require.Equal(tr.t, alone.Body, res.Body, "viewer %d, in the crowd", viewer)
	}
}
