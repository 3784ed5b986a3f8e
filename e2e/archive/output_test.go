package archive

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A report is what an import printed.
type report string

// tally is imported, already there and skipped.
type tally [3]int

var tallyLine = regexp.MustCompile(`(?m)^(\w+) +(\d+) +(\d+) +(\d+)$`)

func (r report) tallies() map[string]tally {
	tallies := map[string]tally{}
	for _, match := range tallyLine.FindAllStringSubmatch(string(r), -1) {
		var row tally
		for i := range row {
			row[i], _ = strconv.Atoi(match[2+i])
		}
		tallies[match[1]] = row
	}
	return tallies
}

func (r report) imported() (total int) {
	for _, row := range r.tallies() {
		total += row[0]
	}
	return total
}

// records returns the lines of JSON Lines that have one of the types.
func records(text string, types ...string) []gjson.Result {
	var found []gjson.Result
	for line := range strings.Lines(text) {
		if record := gjson.Parse(line); slices.Contains(types, record.Get("type").Str) {
			found = append(found, record)
		}
	}
	return found
}

func byField(records []gjson.Result, field string) map[string]gjson.Result {
	indexed := map[string]gjson.Result{}
	for _, record := range records {
		indexed[record.Get(field).Str] = record
	}
	return indexed
}

// outline draws an export's posts and rooms without IDs: a message a line, indented under what it answers.
func outline(export string) string {
	users, answers := byField(records(export, "user"), "id"), map[string][]gjson.Result{}
	for _, message := range records(export, "reply", "comment") {
		parent := cmp.Or(message.Get("replyTo").Str, message.Get("post").Str, message.Get("room").Str)
		answers[parent] = append(answers[parent], message)
	}
	var out strings.Builder
	var draw func(record gjson.Result, depth int)
	draw = func(record gjson.Result, depth int) {
		label := cmp.Or(record.Get("key").Str, users[record.Get("author").Str].Get("name").Str, "-")
		fmt.Fprintf(&out, "%s%.16s %s %q", strings.Repeat("  ", depth), record.Get("createdAt").Str, label, cmp.Or(record.Get("body").Str, record.Get("title").Str))
		for _, flag := range []string{"deleted", "held", "pinned", "locked"} {
			if record.Get(flag).Bool() {
				out.WriteString(" " + flag)
			}
		}
		out.WriteString("\n")
		for _, answer := range answers[record.Get("id").Str] {
			draw(answer, depth+1)
		}
	}
	places := records(export, "post", "room")
	slices.SortFunc(places, func(a, b gjson.Result) int { return cmp.Compare(a.Get("key").Str, b.Get("key").Str) })
	for _, place := range places {
		draw(place, 0)
	}
	return out.String()
}
