package timeline

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/domain"
)

const epoch = 7

func comment(number int64) *domain.Message {
	return &domain.Message{MessageID: domain.MessageID{Place: 1, Number: number}, Kind: domain.MessageComment, CreatedAt: domain.Time(number)}
}

func deleted(number int64) *domain.Message {
	m := comment(number)
	m.IsDeleted = true
	return m
}

func event(seq int64, kind domain.EventKind, m *domain.Message) domain.Event {
	return domain.Event{Seq: seq, Kind: kind, Messages: []int64{m.Number}, Carried: []*domain.Message{m}}
}

func numbers(messages []*domain.Message) []int64 {
	return domain.Map(messages, func(m *domain.Message) int64 { return m.Number })
}

func TestAWindowFollowsOnlyEventsThatSayAllThatChanged(t *testing.T) {
	const added, updated = domain.EventMessageAdded, domain.EventMessageUpdated
	tests := map[string]struct {
		epoch       int64
		events      []domain.Event
		head, total int
		listed      []int64
	}{
		"a new comment":              {epoch, []domain.Event{event(6, added, comment(40))}, 6, 4, []int64{20, 30, 40}},
		"a repeat":                   {epoch, []domain.Event{event(5, added, comment(30)), event(6, added, comment(40))}, 6, 4, []int64{20, 30, 40}},
		"one restored in the window": {epoch, []domain.Event{event(6, added, comment(25))}, 6, 4, []int64{20, 25, 30}},
		"one restored before it":     {epoch, []domain.Event{event(6, added, comment(15))}, 6, 4, []int64{20, 30}},
		"an edit":                    {epoch, []domain.Event{event(6, updated, comment(20))}, 6, 3, []int64{20, 30}},
		"a change of settings":       {epoch, []domain.Event{{Seq: 6, Kind: domain.EventPlaceUpdated}}, 6, 3, []int64{20, 30}},
		"more than it holds":         {epoch, []domain.Event{event(6, added, comment(40)), event(7, added, comment(50))}, 7, 5, []int64{30, 40, 50}},
		"a gap":                      {epoch, []domain.Event{event(7, added, comment(40))}, 5, 3, []int64{20, 30}},
		"another epoch":              {epoch + 1, []domain.Event{event(6, added, comment(40))}, 5, 3, []int64{20, 30}},
		"a comment not carried":      {epoch, []domain.Event{{Seq: 6, Kind: added, Messages: []int64{40}}}, 5, 3, []int64{20, 30}},
		"one deleted in its commit":  {epoch, []domain.Event{event(6, added, deleted(40))}, 5, 3, []int64{20, 30}},
		"a deletion":                 {epoch, []domain.Event{event(6, domain.EventMessagesDeleted, deleted(20)), event(7, added, comment(40))}, 5, 3, []int64{20, 30}},
		"an import":                  {epoch, []domain.Event{{Seq: 6, Kind: domain.EventReset}}, 5, 3, []int64{20, 30}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			w := newRoomWindow(domain.Version{Epoch: epoch, Head: 5}, []*domain.Message{comment(30), comment(20)}, 3, 3)
			w.follow(test.epoch, test.events)
			assert.EqualValues(t, test.head, w.version.Head)
			assert.Equal(t, test.total, w.total)
			assert.Equal(t, test.listed, numbers(w.listed))
			assert.ElementsMatch(t, test.listed, slices.Collect(maps.Keys(w.byNumber)))
		})
	}
}

func TestAWindowCatchesUpOnlyWithAChangeThatReachesBackToIt(t *testing.T) {
	for name, test := range map[string]struct {
		from, head, epoch int64
		listed            []int64
	}{
		"from its head":      {5, 6, epoch, []int64{30}},
		"from before it":     {3, 6, epoch, []int64{30}},
		"from after it":      {6, 7, epoch, []int64{20, 30}},
		"older than it":      {3, 4, epoch, []int64{20, 30}},
		"from another epoch": {5, 6, epoch + 1, []int64{20, 30}},
	} {
		w := newRoomWindow(domain.Version{Epoch: epoch, Head: 5}, []*domain.Message{comment(20), comment(30)}, 2, 3)
		room := &domain.Place{Version: domain.Version{Epoch: test.epoch, Head: test.head}, MessageCount: 1}
		w.catchUp(&domain.PlaceChange{Place: room, From: test.from, Messages: []*domain.Message{deleted(20)}})
		assert.Equal(t, test.listed, numbers(w.listed), name)
		assert.Equal(t, len(test.listed), w.total, name)
	}
}

// The whole list is the model: whichever page the window answers, it must be the page of that list.
func TestAWindowGivesThePagesOfTheWholeRoomOrNone(t *testing.T) {
	answered, refused := 0, 0
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		room := map[int64]*domain.Message{}
		w := newRoomWindow(domain.Version{Epoch: epoch}, nil, 0, 1+random.IntN(30))
		for head := int64(1); head <= 60; head++ {
			m := comment(1 + random.Int64N(head+10))
			if room[m.Number] == nil {
				room[m.Number] = m
				w.follow(epoch, []domain.Event{event(head, domain.EventMessageAdded, m)})
			} else {
				delete(room, m.Number)
				place := &domain.Place{Version: domain.Version{Epoch: epoch, Head: head}, MessageCount: len(room)}
				w.catchUp(&domain.PlaceChange{Place: place, From: head - 1, Messages: []*domain.Message{deleted(m.Number)}})
			}
			all := slices.SortedFunc(maps.Values(room), byTime)
			at := domain.Time(random.Int64N(head + 12))
			if count, isKnown := w.countBefore(domain.FirstAt(at)); isKnown {
				require.Equal(t, rank(all, domain.FirstAt(at)), count, "seed %d", seed)
			}
			size := random.IntN(5)
			for _, page := range []domain.Window{
				domain.Newest(size), domain.Oldest(size), domain.Newest(size).From(at), domain.Oldest(size).From(at),
				domain.Newest(size).Around(comment(int64(at)).Position()),
			} {
				excerpt := w.excerpt(domain.Timeline{Place: 1}, page.Slice())
				if excerpt == nil {
					refused++
					continue
				}
				answered++
				about := fmt.Sprintf("seed %d, head %d, %+v", seed, head, page)
				want, got := domain.Paginate(page, domain.Entries(all)), domain.Paginate(page, excerpt.Entries)
				require.Equal(t, numbers(want.Items()), numbers(got.Items()), about)
				require.Equal(t, []any{want.HasPrevious, want.HasNext, len(all)}, []any{got.HasPrevious, got.HasNext, excerpt.Total}, about)
			}
		}
	}
	assert.Greater(t, answered, 1000)
	assert.Greater(t, refused, 1000)
}

func TestALargePostsWindowKeepsTheLatestPagesOfItsOwnVersionWithinABound(t *testing.T) {
	version := domain.Version{Epoch: epoch, Head: 5}
	w := newWindow(version, 0)
	remember := func(number int64, shown domain.Version) (isKept bool) {
		slice := domain.Slice{Cut: comment(number).Position(), Above: 1}
		w.rememberPage(domain.Timeline{}, slice, domain.Excerpt{Version: shown, Entries: domain.Entries([]*domain.Message{comment(number)})})
		return w.excerpt(domain.Timeline{}, slice) != nil
	}

	assert.False(t, remember(1, domain.Version{Epoch: epoch, Head: 6}))
	for number := range int64(10_000) {
		require.True(t, remember(number, version))
		require.Less(t, w.weight(), 2<<20)
	}
}
