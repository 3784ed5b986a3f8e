package api

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
)

const (
	unauthenticated = "UNAUTHENTICATED"
	forbidden       = "FORBIDDEN"
	notFound        = "NOT_FOUND"
	badInput        = "BAD_USER_INPUT"
	rateLimited     = "RATE_LIMITED"
	tooComplex      = "TOO_COMPLEX"
	cursorExpired   = "CURSOR_EXPIRED"
	unavailable     = "UNAVAILABLE"
)

func assertJSONf(t testclient.T, got gjson.Result, format string, args ...any) {
	t.Helper()
	assert.JSONEq(t, fmt.Sprintf(format, args...), got.Raw)
}

func assertNull(t testclient.T, got gjson.Result) {
	t.Helper()
	assert.Equal(t, "null", got.Raw)
}

// assertList compares a JSON list with strings, in order.
func assertList(t testclient.T, got gjson.Result, want ...string) {
	t.Helper()
	require.True(t, got.IsArray(), "not a list: %q", got.Raw)
	assert.Equal(t, append([]string{}, want...), testclient.Strings(got))
}

// eventually waits for what is allowed to lag. It reads on the test's own goroutine, so read may fail the test.
func eventually[T any](t testclient.T, want T, read func() T) {
	t.Helper()
	deadline := time.Now().Add(testclient.Patience)
	for {
		got := read()
		if assert.ObjectsAreEqual(want, got) || time.Now().After(deadline) {
			require.Equal(t, want, got)
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}
