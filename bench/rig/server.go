package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	_ "net/http/pprof" // gives Serve the same /debug/pprof as Parley's
	"regexp"
	"strconv"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/parley/parley/internal/testenv"
)

// Server is a Parley node, or a process that StartSelf started.
type Server struct {
	*testenv.Process
	Addr      string
	IsParley  bool
	debugAddr string
}

// Close kills the server and removes its files.
func (s *Server) Close() { discard(s.Process) }

// Explain adds the end of the server's log to an error.
func (s *Server) Explain(err error) error {
	const tail = 1500
	log := s.Stderr()
	if err == nil || log == "" {
		return err
	}
	return fmt.Errorf("%w\nthe log of %s ends:\n%s", err, s.Addr, log[max(0, len(log)-tail):])
}

// Metric reads one of Parley's counters or gauges.
func (s *Server) Metric(ctx context.Context, name string) (Series, error) {
	text, err := s.get(ctx, "/metrics")
	if err != nil {
		return nil, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	all := Series{}
	for _, series := range families[name].GetMetric() {
		var label string
		if labels := series.GetLabel(); len(labels) > 0 {
			label = labels[0].GetValue()
		}
		all[label] += series.GetCounter().GetValue() + series.GetGauge().GetValue()
	}
	return all, err
}

// Series are the values of a metric, by its first label.
type Series map[string]float64

// Sum adds up all of them.
func (s Series) Sum() (sum float64) {
	for _, value := range s {
		sum += value
	}
	return sum
}

var memoryInUse = regexp.MustCompile(`(?m)^# (?:HeapAlloc|Stack) = (\d+)`)

// LiveMemory is the bytes of heap and stacks that survive garbage collection.
// Unlike resident memory, it does not depend on when the collector last ran.
func (s *Server) LiveMemory(ctx context.Context) (float64, error) {
	// A sync.Pool lets go only at the second collection.
	if _, err := s.get(ctx, "/debug/pprof/heap?gc=1"); err != nil {
		return 0, err
	}
	text, err := s.get(ctx, "/debug/pprof/heap?gc=1&debug=1")
	if err != nil {
		return 0, err
	}
	figures := memoryInUse.FindAllSubmatch(text, -1)
	if len(figures) != 2 {
		return 0, errors.New("the heap profile does not give HeapAlloc and Stack")
	}
	heap, heapErr := strconv.ParseFloat(string(figures[0][1]), 64)
	stacks, stacksErr := strconv.ParseFloat(string(figures[1][1]), 64)
	return heap + stacks, errors.Join(heapErr, stacksErr)
}

// CPUProfile profiles the server for a whole number of seconds.
func (s *Server) CPUProfile(ctx context.Context, d time.Duration) ([]byte, error) {
	return s.get(ctx, fmt.Sprintf("/debug/pprof/profile?seconds=%.0f", max(d, time.Second).Seconds()))
}

// HeapProfile profiles the server's live memory.
func (s *Server) HeapProfile(ctx context.Context) ([]byte, error) {
	return s.get(ctx, "/debug/pprof/heap?gc=1")
}

// Call runs what the server registered with Handle.
func (s *Server) Call(ctx context.Context, path string, request, response any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	answer, err := fetch(ctx, http.MethodPost, "http://"+s.Addr+path, body)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, response)
}

// Handle lets the process that started this one Call a function.
func Handle[Request, Response any](path string, do func(Request) (Response, error)) {
	http.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var response Response
		err := json.NewDecoder(r.Body).Decode(&request)
		if err == nil {
			response, err = do(request)
		}
		if err == nil {
			err = json.NewEncoder(w).Encode(response)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
}

// Listener is the flag that StartSelf passes.
type Listener struct {
	Addr string `required:""`
}

// Serve serves http.DefaultServeMux until the process is killed.
func (l Listener) Serve() error { return http.ListenAndServe(l.Addr, nil) }

func (s *Server) get(ctx context.Context, path string) ([]byte, error) {
	return fetch(ctx, http.MethodGet, "http://"+s.debugAddr+path, nil)
}

func fetch(ctx context.Context, method, url string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %s: %s", url, response.Status, answer)
	}
	return answer, err
}
