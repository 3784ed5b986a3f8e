package report

import "slices"

// Target is a bound on a figure. The zero Target is for a figure that is only shown.
type Target struct {
	text string
	met  func(float64) bool
}

// AtLeast is a lower bound.
func AtLeast(bound float64) Target {
	return Target{"≥ " + Number(bound), func(value float64) bool { return value >= bound }}
}

// AtMost is an upper bound.
func AtMost(bound float64) Target {
	return Target{"≤ " + Number(bound), func(value float64) bool { return value <= bound }}
}

// Verdict is a figure beside its target.
type Verdict struct {
	What   string
	Value  float64
	Rounds []float64 // the same figure in each round, if it has rounds
	Target Target
}

// Ratio compares the medians of two contenders' rounds.
func Ratio(what string, ours, theirs []float64, target Target) Verdict {
	verdict := Verdict{What: what, Value: Median(ours) / Median(theirs), Target: target}
	for round := range max(len(ours), len(theirs)) {
		verdict.Rounds = append(verdict.Rounds, ours[round%len(ours)]/theirs[round%len(theirs)])
	}
	return verdict
}

// Missed reports whether the figure has a target and falls short of it.
func (v Verdict) Missed() bool { return v.Target.met != nil && !v.Target.met(v.Value) }

// Verdicts prints figures beside their targets.
func Verdicts(heading string, verdicts []Verdict) {
	rows := [][]string{{"Figure", "Measured", "Over rounds", "Target", "Verdict"}}
	for _, v := range verdicts {
		var spread, outcome string
		if len(v.Rounds) > 1 {
			spread = Number(slices.Min(v.Rounds)) + " to " + Number(slices.Max(v.Rounds))
		}
		if v.Missed() {
			outcome = "MISSED"
		} else if v.Target.met != nil {
			outcome = "met"
		}
		rows = append(rows, []string{v.What, Number(v.Value), spread, v.Target.text, outcome})
	}
	Table(heading, rows)
}
