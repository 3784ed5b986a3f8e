package api

import (
	"bufio"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
)

const (
	plainJSON   = "application/json"
	graphQLJSON = "application/graphql-response+json"
	eventStream = "text/event-stream"
)

type headers = map[string]string

// rawClient adds no Accept-Encoding, and decompresses nothing.
var rawClient = &http.Client{Timeout: 2 * testclient.Patience, Transport: &http.Transport{DisableCompression: true}}

// An answer is an HTTP response whose body has yet to be read.
type answer struct {
	status int
	header http.Header
	body   *bufio.Reader
	hangUp func()
}

// http sends exactly these headers, and the person's token.
func (p person) http(t *testing.T, method, path, body string, with headers) answer {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, p.URL+path, strings.NewReader(body))
	require.NoError(t, err)
	if p.Token != "" {
		req.Header.Set("Authorization", "Bearer "+p.Token)
	}
	for name, value := range with {
		req.Header.Set(name, value)
	}
	req.Host = with["Host"]
	res, err := rawClient.Do(req)
	require.NoError(t, err)
	hangUp := func() { _ = res.Body.Close() }
	t.Cleanup(hangUp)
	return answer{res.StatusCode, res.Header, bufio.NewReader(res.Body), hangUp}
}

// postJSON posts a request such as {"query": …}, with more headers.
func (p person) postJSON(t *testing.T, request vars, with headers) answer {
	t.Helper()
	all := headers{"Content-Type": plainJSON}
	maps.Copy(all, with)
	return p.http(t, http.MethodPost, "/graphql", toJSON(t, request), all)
}

func (p person) get(t *testing.T, path string) answer {
	t.Helper()
	return p.http(t, http.MethodGet, path, "", nil)
}

// stream subscribes over server-sent events.
func (p person) stream(t *testing.T, query string, args vars) answer {
	t.Helper()
	return p.postJSON(t, vars{"query": query, "variables": args}, headers{"Accept": eventStream})
}

func (a answer) mediaType() string {
	mediaType, _, _ := strings.Cut(a.header.Get("Content-Type"), ";")
	return mediaType
}

func (a answer) text(t *testing.T) string {
	t.Helper()
	text, err := io.ReadAll(a.body)
	require.NoError(t, err)
	return string(text)
}

func (a answer) graphQL(t *testing.T) testclient.Response {
	t.Helper()
	return parseResponse(t, a.text(t))
}

// event reads the next server-sent event, passing over comments. The name is empty at the end of the stream.
func (a answer) event(t *testing.T) (name, data string) {
	t.Helper()
	require.Equal(t, eventStream, a.mediaType())
	for {
		line, err := a.body.ReadString('\n')
		if err != nil {
			require.ErrorIs(t, err, io.EOF)
			return "", ""
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":"); {
		case field == "event":
			name = strings.TrimSpace(value)
		case field == "data":
			data += value
		case line == "\n" && name != "":
			return name, data
		}
	}
}

func (a answer) next(t *testing.T) testclient.Response {
	t.Helper()
	name, data := a.event(t)
	require.Equal(t, "next", name)
	return parseResponse(t, data)
}

func parseResponse(t *testing.T, text string) testclient.Response {
	t.Helper()
	res, err := testclient.ParseResponse([]byte(text))
	require.NoError(t, err)
	return res
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
