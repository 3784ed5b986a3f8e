package testclient

import (
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"
)

// Response is the answer to an operation, or one event of a subscription.
type Response struct {
	Status int          // the HTTP status; zero over a socket
	Body   string       // the JSON as it was sent
	Data   gjson.Result // read it by path: Data.Get("room.comments.nodes.#.body")
	Errors []Error
}

// Error is a GraphQL error with Parley's extensions.
type Error struct {
	Message    string `json:"message"`
	Extensions `json:"extensions"`
}

// Extensions tell a program what went wrong.
type Extensions struct {
	Code              string  `json:"code"`
	Field             string  `json:"field"`
	Reason            string  `json:"reason"`
	RetryAfterSeconds float64 `json:"retryAfterSeconds"`
}

// ParseResponse reads a GraphQL response body.
func ParseResponse(body []byte) (Response, error) {
	var envelope struct {
		Errors []Error `json:"errors"`
	}
	if err := json.Unmarshal(body, &envelope); err != nil {
		return Response{}, fmt.Errorf("not a GraphQL response: %.200q: %w", body, err)
	}
	text := string(body)
	return Response{Body: text, Data: gjson.Get(text, "data"), Errors: envelope.Errors}, nil
}

// Err is the first error, an Error, or nil.
func (r Response) Err() error {
	if len(r.Errors) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %s", r.Errors[0].Code, r.Errors[0].Message)
}

// Code is the code of the first error, or empty.
func (r Response) Code() string {
	if len(r.Errors) == 0 {
		return ""
	}
	return r.Errors[0].Code
}

// Strings is a JSON list as Go strings. It is never nil, so that empty lists compare equal.
func Strings(list gjson.Result) []string {
	items := []string{}
	for _, item := range list.Array() {
		items = append(items, item.String())
	}
	return items
}
