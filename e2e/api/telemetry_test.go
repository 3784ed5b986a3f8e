package api

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/parley/parley/internal/app"
)

func TestMetricsCountWhatHappens(t *testing.T) {
	onOwnSites(t, func(t *testing.T, s *site) {
		lily := s.member(t, "Lily")
		room := lily.createRoom(t)
		args := vars{"id": room, "after": lily.roomCursor(t, room)}
		before := s.metrics(t)

		events, stream := lily.Subscribe(t, roomEvents, args), lily.stream(t, roomEvents, args)
		nextAdded(t, events, lily.comment(t, room, "hello"))
		stream.next(t)
		lily.refused(t, badInput, "addComment", vars{"roomId": room, "body": ""})

		for series, want := range map[string]float64{
			`parley_operations_total{outcome="ok",type="mutation"}`:             1,
			`parley_operations_total{outcome="BAD_USER_INPUT",type="mutation"}`: 1,
			`parley_operations_total{outcome="ok",type="subscription"}`:         2,
			`parley_operation_seconds_count{type="mutation"}`:                   2,
			`parley_connections{transport="websocket"}`:                         1,
			`parley_connections{transport="sse"}`:                               1,
			`parley_deliveries_total`:                                           2,
			`parley_commit_batch_size_sum`:                                      1,
		} {
			eventually(t, fmt.Sprintln(series, want), func() string { return fmt.Sprintln(series, s.metrics(t).Since(before)[series]) })
		}
		assert.Positive(t, before.Sum("go_sql_open_connections"))
		eventually(t, s.config.RedisURL != "", func() bool { return s.metrics(t).Sum("parley_redis_pool_connections") > 0 })
	})
}

func TestNothingThatAClientChoosesBecomesALabel(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		mark := "X" + rand.Text()
		lily := s.member(t, mark)
		room := lily.createRoom(t)

		lily.Send(t, "query "+mark+" { "+mark+": __typename }", nil)
		lily.Send(t, "{ "+mark+" }", nil)
		lily.get(t, "/"+mark)
		nextAdded(t, lily.watchRoom(t, room), lily.comment(t, room, mark))

		for series := range maps.Keys(s.metrics(t)) {
			assert.NotRegexp(t, strings.Join([]string{mark, room, lily.id, lily.subject}, "|"), series)
		}
	})
}

func TestMetricsMoveToTheirOwnAddressWithTheProfiler(t *testing.T) {
	t.Parallel()
	addr := freeAddress(t)
	public := newSite(t, sqlite, func(config *app.Config) { config.MetricsAddr = addr }).guest()
	private := siteAt("http://" + addr).guest()

	for _, path := range []string{"/metrics", "/debug/pprof/goroutine"} {
		assert.Equal(t, http.StatusOK, private.get(t, path).status, path)
		assert.Equal(t, http.StatusNotFound, public.get(t, path).status, path)
	}
	assert.Equal(t, http.StatusNotFound, private.get(t, byGET("query", "{ __typename }")).status)
	assert.Equal(t, http.StatusNotFound, sharedSite(t, sqlite).guest().get(t, "/debug/pprof/goroutine").status)
}

// A traceCollector keeps what is sent to it over OTLP/HTTP.
type traceCollector struct {
	sync.Mutex
	received collector.ExportTraceServiceRequest
}

func (c *traceCollector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.Lock()
	defer c.Unlock()
	body, err := io.ReadAll(r.Body)
	if err != nil || r.URL.Path != "/v1/traces" || (proto.UnmarshalOptions{Merge: true}).Unmarshal(body, &c.received) != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
}

func (c *traceCollector) spanNames(traceID string) (names []string) {
	for _, resource := range c.received.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			for _, span := range scope.GetSpans() {
				if hex.EncodeToString(span.GetTraceId()) == traceID {
					names = append(names, span.GetName())
				}
			}
		}
	}
	return names
}

func TestTracesGoWhereTheStandardVariablesSayAndContinueTheCallers(t *testing.T) {
	onEachStack(t, func(t *testing.T, stack stack) {
		traces := new(traceCollector)
		endpoint := httptest.NewServer(traces)
		t.Cleanup(endpoint.Close)
		s, process := startBinary(t, stack, "OTEL_EXPORTER_OTLP_ENDPOINT="+endpoint.URL, "OTEL_SERVICE_NAME=comments-under-test")
		lily := s.member(t, "Lily")
		lily.createPost(t, "private text")
		const traceID = "4bf92f3577b34da6a3ce929d0e0e4736"

		res := lily.postJSON(t, vars{"query": "query Front { posts { nodes { body viewerHasLiked } } }"}, headers{"traceparent": "00-" + traceID + "-00f067aa0ba902b7-01"})

		require.NoError(t, res.graphQL(t).Err())
		require.NoError(t, process.Stop(), "which sends what is still buffered")
		traces.Lock()
		defer traces.Unlock()
		names := traces.spanNames(traceID)
		assert.Contains(t, names, "query Front")
		assert.True(t, slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "sql ") }), names)
		assert.Contains(t, traces.received.String(), "comments-under-test")
		assert.NotRegexp(t, "private text|"+lily.Token, traces.received.String())
	})
}
