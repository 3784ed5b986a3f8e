package archive

import (
	"bytes"
	"encoding/json"

	"github.com/parley/parley/internal/domain"
)

// data is the host application's JSON, as a value in a record.
type data domain.JSON

func (d data) MarshalJSON() ([]byte, error) { return []byte(d), nil }

func (d *data) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	checked, err := domain.NewJSON(value)
	*d = data(checked)
	return err
}
