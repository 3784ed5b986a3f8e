package load

import (
	"encoding/json"
	"strings"
)

// Operation is a GraphQL document, encoded once as the opening of a request.
type Operation string

// NewOperation encodes a document.
func NewOperation(document string) Operation {
	query, _ := json.Marshal(strings.Join(strings.Fields(document), " ")) // a string always encodes
	return Operation(`{"query":` + string(query) + `,"variables":{`)
}

// With returns the request for pairs of variable names and string values. None may need escaping.
func (o Operation) With(pairs ...string) []byte {
	const usualVariables = 256
	request := append(make([]byte, 0, len(o)+usualVariables), o...)
	for i, text := range pairs {
		if i > 0 {
			request = append(request, ",:"[i%2])
		}
		request = append(append(append(request, '"'), text...), '"')
	}
	return append(request, "}}"...)
}
