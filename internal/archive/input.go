package archive

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync/atomic"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// meter tells how much of a file has been read.
type meter struct {
	reader io.Reader
	// size is zero for a pipe.
	size int64
	read atomic.Int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.reader.Read(p)
	m.read.Add(int64(n))
	return n, err
}

func (m *meter) String() string {
	if m.size == 0 {
		return fmt.Sprintf("%.1f MB", float64(m.read.Load())/1e6)
	}
	return fmt.Sprintf("%.1f of %.1f MB", float64(m.read.Load())/1e6, float64(m.size)/1e6)
}

// untilDone ends a read when ctx does, even one that waits for standard input.
func untilDone(ctx context.Context, source io.Reader) io.ReadCloser {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(writer, source)
		writer.CloseWithError(err)
	}()
	return reader
}

// unpack undoes gzip, and gives UTF-8: by a byte-order mark, or else by an XML declaration.
func unpack(file *bufio.Reader) (*bufio.Reader, error) {
	if magic, _ := file.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(file)
		if err != nil {
			return nil, fmt.Errorf("gzip: %w", err)
		}
		file = bufio.NewReader(unzipped)
	}
	declared, err := declaredDecoder(file)
	if err != nil {
		return nil, err
	}
	return bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(declared))), nil
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

func declaredDecoder(file *bufio.Reader) (transform.Transformer, error) {
	start, _ := file.Peek(file.Size()) // A failure comes again with the next read.
	declared := declaredEncoding.FindSubmatch(start)
	if declared == nil {
		return transform.Nop, nil
	}
	switch encoding, name := charset.Lookup(string(declared[1])); {
	case encoding == nil:
		return nil, fmt.Errorf("the declared encoding %.40q is not known: save the file as UTF-8", declared[1])
	case strings.HasPrefix(name, "utf-"): // Readable as it is, or the declaration would not have matched.
		return transform.Nop, nil
	default:
		return encoding.NewDecoder(), nil
	}
}

// startsLikeXML tells XML from JSON Lines, and refuses anything else.
func startsLikeXML(text *bufio.Reader) (bool, error) {
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	switch start = bytes.TrimSpace(start); {
	case len(start) == 0 && err != nil:
		return false, errors.New("the file is empty")
	case len(start) == 0 || start[0] == '{':
		return false, nil
	case start[0] == '<':
		return true, nil
	case start[0] == '[':
		return false, errors.New("this is a JSON list: JSON Lines has one object on each line, as `jq -c '.[]'` writes")
	case bytes.HasPrefix(start, []byte("PK")):
		return false, errors.New("this is a zip archive: unpack it, and import each file in it")
	}
	return false, fmt.Errorf("not JSON Lines, a Disqus export or a WordPress export: it starts with %.30q", start)
}
