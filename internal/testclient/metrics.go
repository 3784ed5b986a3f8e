package testclient

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
)

// Metrics is one reading of /metrics, from series such as `name{label="value"}` to values.
type Metrics map[string]float64

// Metrics reads the server's metrics.
func (c Client) Metrics(t T) Metrics {
	t.Helper()
	status, body, err := c.Get(t.Context(), "/metrics")
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, status)

	metrics := Metrics{}
	for line := range strings.Lines(string(body)) {
		space := strings.LastIndexByte(line, ' ')
		if space < 0 || strings.HasPrefix(line, "#") {
			continue
		}
		metrics[line[:space]], err = strconv.ParseFloat(strings.TrimSpace(line[space:]), 64)
		require.NoError(t, err)
	}
	return metrics
}

// Sum adds up the series of one metric. A label, written as `source="redis"`, keeps only those that have it.
func (m Metrics) Sum(name string, label ...string) float64 {
	var sum float64
	for series, value := range m {
		seriesName, labels, _ := strings.Cut(series, "{")
		if seriesName == name && strings.Contains(labels, strings.Join(label, ",")) {
			sum += value
		}
	}
	return sum
}

// Since is how much each series has changed since an earlier reading.
func (m Metrics) Since(earlier Metrics) Metrics {
	changes := Metrics{}
	for series, value := range m {
		if change := value - earlier[series]; change != 0 {
			changes[series] = change
		}
	}
	return changes
}
