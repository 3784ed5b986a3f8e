package table

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/internal/testenv"
)

// demoDocuments are where the demo app keeps its operations and fragments.
const demoDocuments = "web/src/demo/*/*.graphql"

// demoOperation returns one of the demo's own operations, with the fragments that it needs.
func demoOperation(name string) (load.Operation, error) {
	demo, err := parseDemo()
	if err != nil {
		return "", err
	}
	operation := demo.Operations.ForName(name)
	if operation == nil {
		return "", fmt.Errorf("there is no operation %s in %s", name, demoDocuments)
	}
	document := &ast.QueryDocument{Operations: ast.OperationList{operation}}
	addFragments(document, operation.SelectionSet, demo.Fragments)
	var text strings.Builder
	formatter.NewFormatter(&text).FormatQueryDocument(document)
	return load.NewOperation(text.String()), nil
}

func parseDemo() (*ast.QueryDocument, error) {
	root, rootErr := testenv.Root()
	files, globErr := filepath.Glob(filepath.Join(root, demoDocuments))
	if err := errors.Join(rootErr, globErr); err != nil {
		return nil, err
	}
	var all []byte
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		all = append(all, text...)
	}
	return parser.ParseQuery(&ast.Source{Name: demoDocuments, Input: string(all)})
}

// addFragments leaves an unknown fragment for the server to name.
func addFragments(document *ast.QueryDocument, selections ast.SelectionSet, known ast.FragmentDefinitionList) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			addFragments(document, s.SelectionSet, known)
		case *ast.InlineFragment:
			addFragments(document, s.SelectionSet, known)
		case *ast.FragmentSpread:
			if fragment := known.ForName(s.Name); fragment != nil && document.Fragments.ForName(s.Name) == nil {
				document.Fragments = append(document.Fragments, fragment)
				addFragments(document, fragment.SelectionSet, known)
			}
		}
	}
}
