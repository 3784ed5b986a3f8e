package engine

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/parley/parley/internal/lib/jobs"
)

// Go lets the heap grow in proportion to what is live, so that marking a large heap happens seldom. Kept answers are
// bytes without pointers, which cost next to nothing to mark. So they earn only a part of that room, or a full cache
// would take twice its size.
const (
	roomForAnswers = 0.25
	// Fewer answers than leastAnswerBytes change nothing.
	leastAnswerBytes = 8 << 20
)

// leastRoom is for a small heap, which a stream of writes would fill many times a second. Each collection marks the schema
// and all else that a node always has, and that was a third of what a comment cost the node.
const leastRoom = 32 << 20

// operatorsPercent is GOGC as the process began with it. It is negative for "off".
var operatorsPercent = sync.OnceValue(func() int {
	percent := readMetric("/gc/gogc:percent")
	if percent > math.MaxInt32 {
		return -1
	}
	return int(percent)
})

// Job keeps the garbage collector's room in step with the heap and the kept answers.
func (e *Engine) Job() jobs.Job {
	current := operatorsPercent()
	collected := make(chan struct{}, 1)
	return jobs.Job{Name: "size the heap's room", Every: time.Second, AtStart: true, Wake: collected, Run: func(context.Context) error {
		// A small heap's percentage would be far too much for one that has grown, so it must not outlast the next collection.
		signalNextCollection(collected)
		answers := float64(e.sharing.queries.Weight())
		live := float64(readMetric("/gc/heap/live:bytes"))
		roots := float64(readMetric("/gc/scan/stack:bytes") + readMetric("/gc/scan/globals:bytes"))
		percent := wantedPercent(operatorsPercent(), answers, live, roots)
		// Setting it stops the world for a moment, so small changes are left out.
		const leastChange = 5
		if max(percent-current, current-percent) >= leastChange {
			current = percent
			debug.SetGCPercent(percent)
		}
		return nil
	}}
}

func signalNextCollection(collected chan<- struct{}) {
	garbage := new([64]byte) // A smaller one may share its memory with something that lives on.
	runtime.AddCleanup(garbage, func(collected chan<- struct{}) {
		select {
		case collected <- struct{}{}:
		default:
		}
	}, collected)
}

// wantedPercent gives at least leastRoom to a node that keeps no answers. That shrinks to nothing as the answers fill their cache.
// An operator who has set GOGC below Go's default wants no such room.
func wantedPercent(operators int, answerBytes, liveBytes, rootBytes float64) int {
	// Go takes any heap to be at least this large.
	const smallestHeap = 4 << 20
	percent := collectorPercent(operators, answerBytes, liveBytes)
	if operators < 100 {
		return percent
	}
	room := leastRoom * (1 - answerBytes/maxSharedMemory)
	return max(percent, int(100*room/max(liveBytes+rootBytes, smallestHeap)))
}

func collectorPercent(operators int, answerBytes, liveBytes float64) int {
	if operators <= 0 || answerBytes < leastAnswerBytes {
		return operators
	}
	answersShare := min(1, answerBytes/liveBytes)
	return int(math.Ceil(float64(operators) * (1 - answersShare*(1-roomForAnswers))))
}

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
