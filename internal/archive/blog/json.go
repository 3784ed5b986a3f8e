package blog

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/parley/parley/internal/domain"
)

// lenientJSON lets through half of a surrogate pair, which is what a cut emoji leaves.
var lenientJSON = jsontext.AllowInvalidUTF8(true)

// explainJSON words an error without Go's names for things.
func explainJSON(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("it is cut short")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("not JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("the value at %.60q is of the wrong kind", mismatch.JSONPointer)
	}
	return err
}

// setTime refuses a date that it cannot read, which no later import could mend. It says so if it has to guess the zone.
func (c *Comment) setTime(text string) error {
	text = strings.TrimSpace(text)
	if c.CreatedAt = domain.ParseTime(text); c.CreatedAt != 0 || noTime.MatchString(text) {
		return nil
	}
	if c.CreatedAt = parseUTC(text); c.CreatedAt == 0 {
		return fmt.Errorf("the time %.40q cannot be read: write it as 2015-08-15 20:26:30 +0800", text)
	}
	c.Notes = append(c.Notes, "has no time zone, so its time is read as UTC")
	return nil
}

// noTime matches what programs write for none.
var noTime = regexp.MustCompile(`^(?:$|000[01]-|1970-01-01)`)
