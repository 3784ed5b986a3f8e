package api

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// randomFields are what a random document may select, by type. Each needs a value in the viewerModel.
var randomFields = map[string]string{
	"Query":           "post(id:$post) room(id:$room) node(id:$reply) nodes(ids:$ids)",
	"Node":            "id",
	"Message":         "id body author",
	"User":            "id subject",
	"Post":            "body author reactions likeCount viewerHasLiked viewerCanModerate viewerBan viewerCanWriteAt pinnedReply replies(first:3)",
	"Room":            "id host viewerCanModerate viewerBan viewerCanWriteAt",
	"Reply":           "id body author reactions likeCount viewerHasLiked post replyTo ancestors(last:2)",
	"Reaction":        "emoji count viewerHasReacted",
	"ReplyConnection": "nodes edges totalCount",
	"ReplyEdge":       "node",
	"Ban":             "reason user place",
	"Event":           "__typename",
	"ReplyAdded":      "edge",
	"MessageUpdated":  "message",
	"PlaceUpdated":    "place",
}

var (
	randomVariables  = []string{"$post: ID!", "$room: ID!", "$reply: ID!", "$ids: [ID!]!", "$after: String", "$yes: Boolean!", "$no: Boolean!"}
	randomDirectives = []string{
		"@include(if: $yes)", "@skip(if: $no)", "@include(if: $no)", "@skip(if: $yes)",
		"@skip(if: true)", "@include(if: true)", "@include(if: $yes) @skip(if: $no)",
	}
)

// A documentWriter writes one valid document, small enough for the limits on aliases and cost.
type documentWriter struct {
	schema    *ast.Schema
	rand      *rand.Rand
	budget    int                 // selections left
	fragments map[string][]string // their names, by type condition
	text      strings.Builder     // their definitions
}

func randomDocument(schema *ast.Schema, seed uint64, operation ast.Operation) string {
	w := &documentWriter{schema: schema, rand: rand.New(rand.NewPCG(seed, 0)), budget: 40, fragments: map[string][]string{}}
	var body string
	if operation == ast.Subscription {
		body = "{ " + w.alias("postEvents") + "postEvents(postId:$post,after:$after) " + w.selectionSet("Event", 4) + " }"
	} else {
		body = w.selectionSet("Query", 5)
	}
	body += w.text.String()
	used := slices.DeleteFunc(slices.Clone(randomVariables), func(variable string) bool {
		name, _, _ := strings.Cut(variable, ":")
		return !strings.Contains(body, name)
	})
	return string(operation) + parenthesized(used) + " " + body
}

func (w *documentWriter) selectionSet(typeName string, depth int) string {
	var selections []string
	// Without a fragment for each of its types, little would be selected from an interface.
	if definition := w.schema.Types[typeName]; definition.IsAbstractType() {
		for _, condition := range w.shuffled(w.knownTypes(w.schema.GetPossibleTypes(definition))) {
			if w.budget > 0 {
				selections = append(selections, w.fragment(condition, depth))
			}
		}
	}
	for _, call := range w.shuffled(strings.Fields(randomFields[typeName])) {
		// A field may come twice, so that selections are merged.
		for repeats := 0; w.budget > 0 && repeats < 2 && w.oneIn(2+2*repeats); repeats++ {
			selections = append(selections, w.field(typeName, call, depth))
		}
	}
	if w.budget > 0 && w.oneIn(4) {
		conditions := append(w.knownTypes(w.schema.GetImplements(w.schema.Types[typeName])), typeName)
		selections = append(selections, w.fragment(w.shuffled(conditions)[0], depth))
	}
	if len(selections) == 0 {
		selections = append(selections, w.field(typeName, w.shuffled(strings.Fields(randomFields[typeName]))[0], depth))
	}
	return "{ " + strings.Join(w.shuffled(selections), " ") + " }"
}

func (w *documentWriter) field(typeName, call string, depth int) string {
	w.budget--
	name, _, _ := strings.Cut(call, "(")
	definition := w.schema.Types[typeName].Fields.ForName(name)
	switch {
	case definition == nil || w.schema.Types[definition.Type.Name()].IsLeafType():
		return w.alias(name) + call + w.directive()
	case depth == 0:
		return "__typename"
	default:
		return w.alias(name) + call + w.directive() + " " + w.selectionSet(definition.Type.Name(), depth-1)
	}
}

// fragment is inline, or spreads a new fragment or one that is already finished, so there are no cycles.
func (w *documentWriter) fragment(condition string, depth int) string {
	w.budget--
	key := fmt.Sprint(condition, depth) // a fragment is reused only at its own depth, which keeps the cost bounded
	switch finished := w.fragments[key]; {
	case len(finished) > 0 && w.oneIn(2):
		return "..." + w.shuffled(finished)[0] + w.directive()
	case w.oneIn(2):
		return "... on " + condition + w.directive() + " " + w.selectionSet(condition, depth)
	}
	set := w.selectionSet(condition, depth)
	name := fmt.Sprint("F", w.text.Len())
	fmt.Fprintf(&w.text, "\nfragment %s on %s %s", name, condition, set)
	w.fragments[key] = append(w.fragments[key], name)
	return "..." + name + w.directive()
}

// alias contains the field's name, so that only fields that can merge share a key.
func (w *documentWriter) alias(name string) string {
	if w.oneIn(4) {
		return w.shuffled([]string{"a", "viewerHasLiked"})[0] + "_" + name + ": "
	}
	return ""
}

func (w *documentWriter) directive() string {
	if w.oneIn(6) {
		return " " + w.shuffled(randomDirectives)[0]
	}
	return ""
}

func (w *documentWriter) knownTypes(definitions []*ast.Definition) []string {
	names := times(len(definitions), func(i int) string { return definitions[i].Name })
	return slices.DeleteFunc(names, func(name string) bool { return randomFields[name] == "" })
}

func (w *documentWriter) oneIn(n int) bool { return w.rand.IntN(n) == 0 }

func (w *documentWriter) shuffled(items []string) []string {
	order := w.rand.Perm(len(items))
	return times(len(items), func(i int) string { return items[order[i]] })
}
