package load

import (
	"encoding/json"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

const longestLatency = 10 * time.Minute

// Latency is a distribution of durations, exact to one part in a hundred. It is not safe for concurrent use.
type Latency struct{ micros *hdrhistogram.Histogram }

// NewLatency returns an empty distribution.
func NewLatency() Latency { return Latency{hdrhistogram.New(1, longestLatency.Microseconds(), 2)} }

// Record adds one duration.
func (l Latency) Record(d time.Duration) {
	_ = l.micros.RecordValue(min(max(d, 0), longestLatency).Microseconds()) // fails only out of range
}

// Add adds all of another distribution.
func (l Latency) Add(other Latency) { l.micros.Merge(other.micros) }

// Count is how many durations there are.
func (l Latency) Count() int { return int(l.micros.TotalCount()) }

// Percentile takes a percentage, such as 99.
func (l Latency) Percentile(p float64) time.Duration {
	return time.Duration(l.micros.ValueAtQuantile(p)) * time.Microsecond
}

// MarshalJSON lets a distribution cross from one process to another.
func (l Latency) MarshalJSON() ([]byte, error) { return json.Marshal(l.micros.Export()) }

// UnmarshalJSON is the reverse of MarshalJSON.
func (l *Latency) UnmarshalJSON(data []byte) error {
	var snapshot hdrhistogram.Snapshot
	if err := json.Unmarshal(data, &snapshot); err != nil {
		return err
	}
	l.micros = hdrhistogram.Import(&snapshot)
	return nil
}
