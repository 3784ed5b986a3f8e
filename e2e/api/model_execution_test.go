package api

import (
	"cmp"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// A modelExecution answers a document from the model, as the GraphQL specification says to.
type modelExecution struct {
	schema *ast.Schema
	viewer person
	vars   vars
}

func (e modelExecution) complete(value any, set ast.SelectionSet) any {
	switch value := value.(type) {
	case perViewer:
		return e.complete(value(e.viewer), set)
	case []modelObject:
		return times(len(value), func(i int) any { return e.complete(value[i], set) })
	case modelObject:
		if value == nil {
			return nil
		}
		fields, result := map[string]*ast.Field{}, map[string]any{}
		e.collect(value["__typename"].(string), set, fields)
		for key, field := range fields {
			result[key] = e.complete(value[field.Name], field.SelectionSet)
		}
		return result
	default:
		return value
	}
}

// collect merges the fields that apply to an object, by their key in the response.
func (e modelExecution) collect(typeName string, set ast.SelectionSet, into map[string]*ast.Field) {
	fragment := func(condition string, directives ast.DirectiveList, set ast.SelectionSet) {
		applies := condition == "" || condition == typeName || slices.Contains(e.schema.Types[typeName].Interfaces, condition)
		if applies && e.includes(directives) {
			e.collect(typeName, set, into)
		}
	}
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if e.includes(s.Directives) {
				into[s.Alias] = cmp.Or(into[s.Alias], &ast.Field{Name: s.Name})
				into[s.Alias].SelectionSet = append(into[s.Alias].SelectionSet, s.SelectionSet...)
			}
		case *ast.InlineFragment:
			fragment(s.TypeCondition, s.Directives, s.SelectionSet)
		case *ast.FragmentSpread:
			fragment(s.Definition.TypeCondition, s.Directives, s.Definition.SelectionSet)
		}
	}
}

func (e modelExecution) includes(directives ast.DirectiveList) bool {
	return !slices.ContainsFunc(directives, func(d *ast.Directive) bool {
		return d.ArgumentMap(e.vars)["if"] == (d.Name == "skip")
	})
}
