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

	"github.com/parley/parley/internal/archive/blog"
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

// maxWarningsSize bounds the text before an XML declaration.
const maxWarningsSize = 64 << 10

// unpack undoes gzip, and gives text as UTF-8: by a byte-order mark, or else by an XML declaration.
func unpack(packed io.Reader) (*bufio.Reader, error) {
	file := bufio.NewReader(packed)
	if magic, _ := file.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(file)
		if err != nil {
			return nil, fmt.Errorf("gzip: %w", err)
		}
		file = bufio.NewReader(unzipped)
	}
	file = skipWarnings(file)
	declared, err := declaredDecoder(file)
	if err != nil {
		return nil, err
	}
	return bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(declared))), nil
}

var startsLikeExport = regexp.MustCompile(`^\x{FEFF}?\s*(?:$|\{|\[\s*\{|SQLite)|<(?:rss|disqus)\b`)

// skipWarnings drops what PHP printed before an export, and keeps its line breaks so that the lines keep their numbers.
func skipWarnings(file *bufio.Reader) *bufio.Reader {
	file = bufio.NewReaderSize(file, maxWarningsSize)
	start, _ := file.Peek(maxWarningsSize) // A failure comes again with the next read.
	warnings, _, found := bytes.Cut(start, []byte("<?xml"))
	if !found || startsLikeExport.Match(warnings) {
		return file
	}
	breaks := strings.Repeat("\n", bytes.Count(warnings, []byte("\n")))
	_, _ = file.Discard(len(warnings)) // They were just peeked.
	return bufio.NewReader(io.MultiReader(strings.NewReader(breaks), file))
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

var remark42Header = regexp.MustCompile(`^\{\s*"(?:version"\s*:\s*\d+\s*(?:}|,\s*"(?:users|posts)")|(?:users|posts)"\s*:\s*(?:null|\[\s*[{\]]))`)

// recognise returns nil for Parley's own JSON Lines.
func recognise(text *bufio.Reader) (*blog.Format, error) {
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch start = bytes.TrimSpace(start); {
	case len(start) == 0 && err != nil:
		return nil, errors.New("the file is empty")
	case remark42Header.Match(start):
		return blog.Remark42, nil
	case len(start) == 0 || start[0] == '{':
		return nil, nil //nolint:nilnil // Documented above.
	case start[0] == '<':
		return blog.XML, nil
	case start[0] == '[':
		return blog.Artrans, nil
	case bytes.HasPrefix(start, []byte("SQLite format 3\x00")):
		return blog.Isso, nil
	case bytes.HasPrefix(start, []byte("PK")):
		return nil, errors.New("this is a zip archive: unpack it, and import each file in it")
	}
	return nil, fmt.Errorf("not JSON Lines, or an export of %s: it starts with %.30q", otherSystems, start)
}
