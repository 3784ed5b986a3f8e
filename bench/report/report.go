// Package report prints figures as Markdown, ready for docs/performance.md.
package report

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
)

// Table prints a heading and rows, of which the first names the columns.
func Table(heading string, rows [][]string) {
	fmt.Printf("\n### %s\n\n", heading)
	rule := slices.Repeat([]string{"---"}, len(rows[0]))
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	for _, row := range slices.Insert(slices.Clone(rows), 1, rule) {
		fmt.Fprintf(out, "| %s\t|\n", strings.Join(row, "\t| "))
	}
	_ = out.Flush() // there is nowhere left to say that printing failed
}

// Number has three significant digits, or all of its whole ones.
func Number(value float64) string {
	if math.Abs(value) < 100 {
		return fmt.Sprintf("%.3g", value)
	}
	return humanize.Commaf(math.Round(value))
}

// Count is a whole number with its thousands marked.
func Count(n int) string { return humanize.Comma(int64(n)) }

// Millis is a duration in milliseconds.
func Millis(d time.Duration) string { return Number(d.Seconds() * 1e3) }

// Median is the middle of one or more values.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
