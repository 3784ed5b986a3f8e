package engine

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/parley/parley/internal/api/answer"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/lib/scope"
)

// fixedHeads is a database with at most one place.
type fixedHeads struct {
	dataVersion int64
	place       domain.PlaceVersion
	reads       int
}

func (h *fixedHeads) DataVersion(time.Time) int64 { return h.dataVersion }

func (h *fixedHeads) PlaceVersions(context.Context, []domain.PlaceID) (map[domain.PlaceID]domain.PlaceVersion, error) {
	h.reads++
	return map[domain.PlaceID]domain.PlaceVersion{h.place.ID: h.place}, nil
}

func placeAt(epoch, head, counts int64) domain.PlaceVersion {
	return domain.PlaceVersion{ID: 1, Version: domain.Version{Epoch: epoch, Head: head}, CountsVersion: counts}
}

func checks(isSame bool, err error) []scope.Check {
	return []scope.Check{func(context.Context) (bool, error) { return isSame, err }}
}

func TestAnAnswerLastsWhileItIsTrue(t *testing.T) {
	const soon, later, keptDataVersion = time.Millisecond, time.Hour, 9
	read := placeAt(1, 5, 2)
	tests := map[string]struct {
		scope   scope.Scope
		db      fixedHeads
		arrived time.Duration
		isTrue  bool
		reads   int
	}{
		"nothing changed":                     {db: fixedHeads{place: read}, arrived: later, isTrue: true, reads: 1},
		"a like":                              {db: fixedHeads{place: placeAt(1, 5, 3)}, arrived: later, isTrue: true, reads: 1},
		"an event":                            {db: fixedHeads{place: placeAt(1, 6, 2)}, arrived: soon, reads: 1},
		"a head that went back":               {db: fixedHeads{place: placeAt(1, 4, 2)}, arrived: soon, reads: 1},
		"the same head in another epoch":      {db: fixedHeads{place: placeAt(2, 5, 2)}, arrived: soon, reads: 1},
		"a place that is gone":                {arrived: soon, reads: 1},
		"no commit at all":                    {db: fixedHeads{dataVersion: keptDataVersion, place: read}, arrived: later, isTrue: true},
		"a commit elsewhere":                  {db: fixedHeads{dataVersion: 10, place: read}, arrived: later, isTrue: true, reads: 1},
		"a commit here":                       {db: fixedHeads{dataVersion: 10, place: placeAt(1, 6, 2)}, arrived: soon, reads: 1},
		"volatile":                            {scope: scope.Scope{Volatile: true}, db: fixedHeads{dataVersion: keptDataVersion}, arrived: soon},
		"volatile, but begun after the call":  {scope: scope.Scope{Volatile: true}, db: fixedHeads{place: read}, arrived: -soon, isTrue: true},
		"a check that passes":                 {scope: scope.Scope{Checks: checks(true, nil)}, db: fixedHeads{place: read}, arrived: soon, isTrue: true, reads: 1},
		"a check that fails":                  {scope: scope.Scope{Checks: checks(false, nil)}, db: fixedHeads{place: read}, arrived: soon, reads: 1},
		"a change that may still lag":         {scope: scope.Scope{LaggingChecks: checks(false, nil)}, db: fixedHeads{place: read}, arrived: soon, isTrue: true, reads: 1},
		"a change that has lagged for enough": {scope: scope.Scope{LaggingChecks: checks(false, nil)}, db: fixedHeads{dataVersion: keptDataVersion}, arrived: 2 * maxLag},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			began := time.Now()
			test.scope.Places = map[domain.PlaceID]domain.PlaceVersion{read.ID: read}
			kept := keep(result{scope: &test.scope}, began, keptDataVersion)
			versions, isTrue, err := kept.check(t.Context(), &test.db, began.Add(test.arrived))
			require.NoError(t, err)
			assert.Equal(t, test.isTrue, isTrue)
			assert.Equal(t, test.reads, test.db.reads)
			if isTrue {
				assert.Equal(t, answer.Versions{test.db.place}, versions)
			}
		})
	}
}

func TestAnAnswerIsCheckedOnceForEachCommitAndItsLagOnceASecond(t *testing.T) {
	began, lagChecks := time.Now(), 0
	in := &scope.Scope{Places: map[domain.PlaceID]domain.PlaceVersion{1: placeAt(1, 5, 2)}}
	in.LaggingChecks = []scope.Check{func(context.Context) (bool, error) {
		lagChecks++
		return true, nil
	}}
	kept := keep(result{scope: in}, began, 1)
	db := &fixedHeads{dataVersion: 2, place: placeAt(1, 5, 3)}
	for step := 1; step <= 10; step++ {
		versions, _, err := kept.check(t.Context(), db, began.Add(time.Duration(step)*300*time.Millisecond))
		require.NoError(t, err)
		assert.Equal(t, answer.Versions{db.place}, versions)
	}
	assert.Equal(t, 1, db.reads)
	assert.Equal(t, 2, lagChecks)
}

func TestAnAnswerThatCannotBeCheckedIsNotUsed(t *testing.T) {
	outage := errors.New("the database is away")
	for _, in := range []*scope.Scope{{Checks: checks(true, outage)}, {LaggingChecks: checks(true, outage)}} {
		_, isTrue, err := keep(result{scope: in}, time.Now().Add(-time.Hour), 0).check(t.Context(), new(fixedHeads), time.Now())
		require.ErrorIs(t, err, outage)
		assert.False(t, isTrue)
	}
}

func TestWhomAResultCanServe(t *testing.T) {
	for name, test := range map[string]struct {
		result
		ofGuest, ofUser audience
	}{
		"public":                   {result{scope: &scope.Scope{}}, everyone, everyone},
		"personal":                 {result{scope: &scope.Scope{Personal: true}}, everyone, alwaysOneCaller},
		"made anew each time":      {result{scope: &scope.Scope{Unique: true}}, alwaysOneCaller, alwaysOneCaller},
		"kept out of a space":      {result{scope: &scope.Scope{Excluded: true}}, everyone, thisCaller},
		"with an error of a field": {result{scope: &scope.Scope{}, errors: gqlerror.List{{}}}, thisCaller, thisCaller},
	} {
		assert.Equal(t, test.ofGuest, audienceOf(test.result, true), name)
		assert.Equal(t, test.ofUser, audienceOf(test.result, false), name)
	}
}

func TestOnlyAQuestionThatWasAskedBeforeIsKept(t *testing.T) {
	asked := new(askedBefore)
	const questions = 2000
	repeats := func() (count int) {
		for i := range questions {
			if asked.note(Question{Text: []byte(strconv.Itoa(i))}.hash()) {
				count++
			}
		}
		return count
	}
	assert.Zero(t, repeats())
	assert.Greater(t, repeats(), questions*98/100)
}

func TestKeptAnswersEarnTheCollectorOnlyAPartOfItsRoom(t *testing.T) {
	const mb = 1 << 20
	for name, test := range map[string]struct {
		operators     int
		answers, live float64
		want          int
	}{
		"a few answers":                  {100, mb, 2 * mb, 100},
		"two thirds of the heap":         {100, 60 * mb, 90 * mb, 50},
		"the same with a higher GOGC":    {400, 60 * mb, 90 * mb, 200},
		"kept since the last collection": {100, 60 * mb, 0, 25},
		"a collector that is turned off": {-1, 60 * mb, 90 * mb, -1},
	} {
		assert.Equal(t, test.want, collectorPercent(test.operators, test.answers, test.live), name)
	}
}
