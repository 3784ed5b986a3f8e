package domain

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
)

// The limits on a JSON value, whose size is that of its compact text.
const (
	MaxJSONSize  = 4 << 10
	MaxJSONDepth = 16
)

// JSON is a value of the host application's, as compact text with sorted keys. Empty means none.
type JSON string

// NewJSON validates a decoded value. A json.Number keeps all of its digits.
func NewJSON(value any) (JSON, error) {
	if value == nil {
		return "", nil
	}
	if depthOf(value) > MaxJSONDepth {
		return "", Errorf(CodeBadInput, "is nested more than %d levels deep", MaxJSONDepth)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", Errorf(CodeBadInput, "is not JSON: %v", err)
	}
	compact := strings.TrimSuffix(text.String(), "\n")
	if len(compact) > MaxJSONSize {
		return "", Errorf(CodeBadInput, "is larger than %d bytes as JSON", MaxJSONSize)
	}
	return JSON(compact), nil
}

// depthOf counts the lists and objects around the innermost value.
func depthOf(value any) (depth int) {
	switch value := value.(type) {
	case map[string]any:
		return depthOf(slices.Collect(maps.Values(value)))
	case []any:
		for _, item := range value {
			depth = max(depth, depthOf(item))
		}
		return depth + 1
	}
	return 0
}

// Raw returns the value to be put in other JSON: null for none.
func (j JSON) Raw() json.RawMessage { return json.RawMessage(cmp.Or(j, "null")) }

// MarshalGQL writes the JSON scalar.
func (j JSON) MarshalGQL(w io.Writer) { _, _ = io.WriteString(w, string(cmp.Or(j, "null"))) }

// UnmarshalGQL reads the JSON scalar.
func (j *JSON) UnmarshalGQL(value any) (err error) {
	*j, err = NewJSON(value)
	return err
}
