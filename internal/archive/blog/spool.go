package blog

import (
	"bufio"
	"fmt"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
)

// spool keeps values in a temporary file, so that an export can be reordered without holding its text in memory.
type spool struct {
	file    *os.File
	writer  *bufio.Writer
	written int64
	buffer  []byte
}

// span is where a value lies in the spool.
type span struct {
	offset int64
	size   int
}

func temporaryFile() (*os.File, error) {
	file, err := os.CreateTemp("", "parley-import-")
	if err != nil {
		return nil, fmt.Errorf("make a temporary file (TMPDIR says where): %w", err)
	}
	return file, nil
}

func newSpool() (*spool, error) {
	file, err := temporaryFile()
	if err != nil {
		return nil, err
	}
	// Where the system allows it, this keeps even a killed import from leaving the file behind.
	_ = os.Remove(file.Name())
	return &spool{file: file, writer: bufio.NewWriterSize(file, 64<<10)}, nil
}

func (s *spool) put(value any) (span, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return span{}, err
	}
	at := span{offset: s.written, size: len(encoded)}
	s.written += int64(len(encoded))
	_, err = s.writer.Write(encoded)
	return at, err
}

// flush must come between the last put and the first load.
func (s *spool) flush() error { return s.writer.Flush() }

func load[T any](s *spool, at span) (*T, error) {
	s.buffer = slices.Grow(s.buffer[:0], at.size)[:at.size]
	if _, err := s.file.ReadAt(s.buffer, at.offset); err != nil {
		return nil, err
	}
	value := new(T)
	return value, json.Unmarshal(s.buffer, value)
}

func (s *spool) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}
