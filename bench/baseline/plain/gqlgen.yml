schema: [schema.graphqls]
exec: {package: graph, filename: graph/generated.go}
model: {package: graph, filename: graph/models_gen.go}
skip_mod_tidy: true
omit_complexity: true
omit_root_models: true
omit_resolver_fields: true
models:
  DateTime:
    model: github.com/99designs/gqlgen/graphql.String
  Room:
    fields:
      comments: {resolver: true}
  Comment:
    fields:
      author: {resolver: true}
    extraFields:
      AuthorID: {type: string, overrideTags: 'json:"authorId"'}
  Post:
    model: github.com/parley/parley/bench/baseline/plain/graph.Message
    fields:
      author: {resolver: true}
  Reply:
    model: github.com/parley/parley/bench/baseline/plain/graph.Message
    fields:
      author: {resolver: true}
  Conversation:
    fields:
      replies: {resolver: true}
