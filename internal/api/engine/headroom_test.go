package engine

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyASmallHeapEarnsMoreRoom(t *testing.T) {
	const mb = 1 << 20
	for name, test := range map[string]struct {
		operators       int
		answers, marked float64
		want            int
	}{
		"a small heap":                   {100, 0, 8 * mb, 400},
		"a large one":                    {100, 0, 90 * mb, 100},
		"before the first collection":    {100, 0, 0, 800},
		"a GOGC that gives more":         {400, 0, 16 * mb, 400},
		"a GOGC that saves memory":       {50, 0, 8 * mb, 50},
		"a collector that is turned off": {-1, 0, 8 * mb, -1},
		"the answers of a small blog":    {100, 16 * mb, 24 * mb, 100},
		"a full cache of answers":        {100, 64 * mb, 64 * mb, 25},
	} {
		assert.Equal(t, test.want, wantedPercent(test.operators, test.answers, test.marked, 0), name)
	}
}

func TestACollectionIsSignalled(t *testing.T) {
	collected := make(chan struct{}, 1)
	signalNextCollection(collected)
	assert.Eventually(t, func() bool {
		runtime.GC()
		return len(collected) == 1
	}, time.Minute, time.Millisecond)
}
