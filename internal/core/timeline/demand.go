package timeline

import (
	"sync"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/memo"
)

const (
	// A place is worth a copy in Redis from this many reads on. A fill costs about as much as 50 pages from SQL.
	popularReads = 10
	// demandMemory is the pause after which a place's reads count from zero again.
	demandMemory    = 10 * time.Second
	maxDemandPlaces = 20_000
	// maxTooOld bounds the timelines of one place for which demand knows where Redis's copy ends.
	maxTooOld = 32
)

// demand is how a place has been read lately, apart from the pages that came from memory.
type demand struct {
	mu    sync.Mutex
	reads int
	// tooOld has each timeline's newest cut that lay before all that Redis held, so that readers of history do not ask
	// Redis in vain. A fill can reach further back, so this is forgotten at times. If it is wrong, only speed suffers.
	tooOld      map[domain.Timeline]domain.Position
	tooOldSince time.Time
}

func newDemands() memo.Cache[domain.PlaceID, *demand] {
	return memo.New[domain.PlaceID, *demand](memo.Limits{Size: maxDemandPlaces, Idle: demandMemory})
}

func (t *Timelines) demandFor(place domain.PlaceID) *demand {
	if known, found := t.demands.Get(place); found {
		return known
	}
	return t.demands.SetIfAbsent(place, new(demand))
}

// countRead returns how many there have been.
func (d *demand) countRead() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.reads++
	return d.reads
}

func (d *demand) isWorthMemory() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.reads >= readsForWindow
}

func (d *demand) noteTooOld(r Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.tooOld) >= maxTooOld || time.Since(d.tooOldSince) > demandMemory {
		d.tooOld = map[domain.Timeline]domain.Position{}
		d.tooOldSince = time.Now()
	}
	d.tooOld[r.Timeline] = r.Window.Slice().Cut
}

func (d *demand) isWorthAskingRedis(r Request) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	cut, isKnown := d.tooOld[r.Timeline]
	isTooOld := isKnown && r.Window.Slice().Cut.Compare(cut) <= 0 && time.Since(d.tooOldSince) <= demandMemory
	return d.reads >= popularReads && !isTooOld
}
