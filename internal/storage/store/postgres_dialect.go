package store

import (
	"database/sql/driver"
	"encoding/hex"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const postgresClock = "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000000 AS BIGINT)"

var postgresDialect = &dialect{translate: toPostgres}

var limitParameter = regexp.MustCompile(`(LIMIT|OFFSET) (\$\d+)`)

// toPostgres gives each parameter its type, and drops those that are not used.
func toPostgres(s statement) *translation {
	t := &translation{isList: listsIn(s.text)}
	text := strings.ReplaceAll(s.text, "now_microseconds()", postgresClock)
	// Behind a pooler the planner sees the values. Shown a limit, it reads and sorts all of a list that it takes to be
	// shorter, such as a room made since the last ANALYZE. A subquery hides the limit, and the plan follows the index.
	text = limitParameter.ReplaceAllString(text, "$1 (SELECT $2)")

	if s.width() > 0 && t.isList[0] {
		text = strings.ReplaceAll(text, "= ANY($1)", "= $1")
	}
	var arrays, columns []string
	for index := range s.width() {
		t.sources = append(t.sources, index)
		valueType := reflect.TypeOf(s.rows[0][index])
		if t.isList[index] {
			valueType = valueType.Elem()
		}
		arrays = append(arrays, parameter(index)+"::"+postgresType(valueType)+"[]")
		columns = append(columns, "p"+strconv.Itoa(index+1))
	}
	t.text = replaceParameters(text, func(index int) string {
		if index < s.width() {
			return "given." + columns[index]
		}
		if !slices.Contains(t.sources, index) {
			t.sources = append(t.sources, index)
		}
		spelled := parameter(slices.Index(t.sources, index))
		valueType := reflect.TypeOf(s.args[index-s.width()])
		if t.isList[index] {
			return spelled + "::" + postgresType(valueType.Elem()) + "[]"
		}
		return spelled + "::" + postgresType(valueType)
	})
	if s.width() > 0 {
		given := "unnest(" + strings.Join(arrays, ", ") + ") AS given (" + strings.Join(columns, ", ") + ")"
		t.text = forEachRow(strings.TrimSpace(t.text), given)
	}
	return t
}

// forEachRow makes a statement run for each row of a source.
func forEachRow(text, source string) string {
	switch {
	case strings.HasPrefix(text, "INSERT"):
		start := clauseIndex(text, "VALUES", "SELECT")
		end := clauseIndex(text, "ON CONFLICT", "RETURNING")
		return text[:start] + "SELECT one.* FROM " + source + ", LATERAL (" + text[start:end] + ") AS one " + text[end:]
	case strings.HasPrefix(text, "UPDATE"):
		where := clauseIndex(text, "WHERE")
		return text[:where] + "FROM " + asOneRow(source) + " " + text[where:]
	case strings.HasPrefix(text, "DELETE"):
		where := clauseIndex(text, "WHERE")
		return text[:where] + "USING " + asOneRow(source) + " " + text[where:]
	default:
		// OFFSET keeps the planner from making a join of it, so each row is looked up by itself whatever the statistics say.
		return "SELECT one.* FROM " + source + ", LATERAL (SELECT * FROM (" + text + ") AS found OFFSET 0) AS one"
	}
}

// asOneRow has the planner expect a single row of a source, so that it starts from there. Otherwise it starts from a
// table that had a few rows at its last ANALYZE, and compares each row that the table has now with each of the source's.
func asOneRow(source string) string {
	return "(SELECT * FROM " + source + " LIMIT (SELECT NULL::bigint)) AS given"
}

// clauseIndex finds the first of some keywords that is outside parentheses, or else the end of the text.
func clauseIndex(text string, keywords ...string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		startsHere := func(keyword string) bool { return strings.HasPrefix(text[i:], keyword) }
		if depth == 0 && slices.ContainsFunc(keywords, startsHere) {
			return i
		}
	}
	return len(text)
}

// postgresType takes whatever is no number, truth value or bytes for text, as the domain's driver.Valuers are.
func postgresType(t reflect.Type) string {
	if t == nil {
		return "text"
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return "bigint"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "bytea"
	default:
		return "text"
	}
}

func postgresArguments(s statement, t *translation) []any {
	each := s.rows
	if s.width() > 0 && t.isList[0] {
		each = rowForEachKey(each)
	}
	buffer := arrayBuffers.Get().(*[]byte)
	defer releaseArrayBuffer(buffer)
	array := func(length int, element func(int) reflect.Value) string {
		*buffer = appendArray((*buffer)[:0], length, element)
		return string(*buffer)
	}
	args := make([]any, len(t.sources))
	for i, index := range t.sources {
		switch {
		case index < s.width():
			args[i] = array(len(each), func(n int) reflect.Value { return reflect.ValueOf(each[n][index]) })
		case t.isList[index]:
			list := reflect.ValueOf(s.args[index-s.width()])
			args[i] = array(list.Len(), list.Index)
		default:
			args[i] = plain(s.args[index-s.width()])
		}
	}
	return args
}

// rowForEachKey spreads out rows that begin with a slice of keys. Given ANY(), the planner might read all that the other values match.
func rowForEachKey(grouped rows) (spread rows) {
	for _, group := range grouped {
		keys := reflect.ValueOf(group[0])
		for n := range keys.Len() {
			spread = append(spread, slices.Concat(row{keys.Index(n).Interface()}, group[1:]))
		}
	}
	return spread
}

var arrayBuffers = sync.Pool{New: func() any { return new([]byte) }}

func releaseArrayBuffer(buffer *[]byte) {
	const maxKept = 256 << 10
	if cap(*buffer) <= maxKept {
		arrayBuffers.Put(buffer)
	}
}

// appendArray writes an array's text form. pq's arrays would need a slice of one of its own types first.
func appendArray(text []byte, length int, element func(int) reflect.Value) []byte {
	text = append(text, '{')
	for n := range length {
		if n > 0 {
			text = append(text, ',')
		}
		text = appendElement(text, element(n))
	}
	return append(text, '}')
}

func appendElement(text []byte, element reflect.Value) []byte {
	if !element.IsValid() {
		return append(text, "NULL"...)
	}
	// Most are IDs and texts, which need not be converted first.
	if _, hasOwnForm := reflect.TypeAssert[driver.Valuer](element); !hasOwnForm {
		if element.CanInt() {
			return strconv.AppendInt(text, element.Int(), 10)
		}
		if element.Kind() == reflect.String {
			return appendQuoted(text, element.String())
		}
	}
	switch value := plain(element.Interface()).(type) {
	case nil:
		return append(text, "NULL"...)
	case bool:
		return strconv.AppendBool(text, value)
	case string:
		return appendQuoted(text, value)
	case []byte:
		text = append(text, `"\\x`...)
		text = hex.AppendEncode(text, value)
		return append(text, '"')
	default:
		return fmt.Append(text, value)
	}
}

func appendQuoted(text []byte, value string) []byte {
	text = append(text, '"')
	for i := range len(value) {
		if value[i] == '"' || value[i] == '\\' {
			text = append(text, '\\')
		}
		text = append(text, value[i])
	}
	return append(text, '"')
}
