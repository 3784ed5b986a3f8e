package timeline

import (
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/parley/parley/internal/domain"
)

const (
	// A place is popular from this many reads on, until none comes for demandMemory. A fill costs about as much as 50 pages from SQL.
	popularReads    = 10
	demandMemory    = 10 * time.Second
	maxDemandPlaces = 50_000
)

// demand tells the places that are worth a window in Redis from those that are read now and then.
type demand struct {
	reads *otter.Cache[domain.PlaceID, *atomic.Int64]
}

func newDemand() demand {
	return demand{reads: otter.Must(&otter.Options[domain.PlaceID, *atomic.Int64]{
		MaximumSize:      maxDemandPlaces,
		ExpiryCalculator: otter.ExpiryAccessing[domain.PlaceID, *atomic.Int64](demandMemory),
	})}
}

// note counts a read, and reports whether the place is popular.
func (d demand) note(place domain.PlaceID) bool {
	reads, _ := d.reads.SetIfAbsent(place, new(atomic.Int64))
	return reads.Add(1) >= popularReads
}
