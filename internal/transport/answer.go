package transport

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/parley/parley/internal/domain"
)

// answer is a GraphQL response, encoded once however many are sent it.
type answer struct {
	body   []byte
	errors gqlerror.List
	// refused is set if the request was not executed, and so the body has no data.
	refused bool

	compress   sync.Once
	compressed []byte
}

// newAnswer copies data, which gqlgen goes on to reuse.
func newAnswer(data []byte, errors gqlerror.List) *answer {
	a := &answer{errors: errors, refused: len(data) == 0}
	switch {
	case len(errors) == 0:
		a.body = slices.Concat([]byte(`{"data":`), data, []byte(`}`))
	case a.refused:
		a.body = slices.Concat([]byte(`{"errors":`), a.encodedErrors(), []byte(`}`))
	default:
		a.body = slices.Concat([]byte(`{"errors":`), a.encodedErrors(), []byte(`,"data":`), data, []byte(`}`))
	}
	return a
}

func (a *answer) encodedErrors() []byte {
	encoded, _ := json.Marshal(a.errors) // Strings and numbers.
	return encoded
}

// outcome is the first error's code, or "ok". A nil answer is a subscription that has started.
func (a *answer) outcome() string {
	if a == nil || len(a.errors) == 0 {
		return "ok"
	}
	return codeOf(a.errors[0])
}

func (a *answer) has(code domain.Code) bool {
	return slices.ContainsFunc(a.errors, func(err *gqlerror.Error) bool { return codeOf(err) == string(code) })
}

func codeOf(err *gqlerror.Error) string {
	code, _ := err.Extensions["code"].(string)
	return code
}

var compressors = sync.Pool{New: func() any {
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
	return compressor
}}

func (a *answer) gzipped() []byte {
	a.compress.Do(func() {
		var out bytes.Buffer
		compressor := compressors.Get().(*gzip.Writer)
		defer compressors.Put(compressor)
		compressor.Reset(&out)
		_, _ = compressor.Write(a.body) // A buffer takes everything.
		_ = compressor.Close()
		a.compressed = out.Bytes()
	})
	return a.compressed
}
