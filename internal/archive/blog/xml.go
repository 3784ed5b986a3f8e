package blog

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxElementSize bounds what is in memory at once: one comment, or one field of a page.
const maxElementSize = 32 << 20

// document is XML that is read an element at a time.
type document struct {
	*xml.Decoder
	source *scrubber
}

// parse recognises the export by its root, and spools its pages and comments.
func (s *site) parse(export io.Reader) error {
	text, err := decodeDeclared(bufio.NewReader(export))
	if err != nil {
		return err
	}
	source := &scrubber{Reader: bufio.NewReader(text)}
	d := document{Decoder: xml.NewDecoder(source), source: source}
	// Old exports have bare ampersands and HTML's entities.
	d.Strict, d.Entity = false, xml.HTMLEntity
	d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	roots := 0
	err = d.children(func(root xml.StartElement) error {
		roots++
		switch {
		case root.Name.Local == "disqus":
			return s.parseDisqus(d)
		case root.Name.Local == "rss" && slices.ContainsFunc(root.Attr, namesWordPress):
			return s.parseWordPress(d)
		case root.Name.Local == "rss":
			return errors.New("this is an RSS feed: get a WordPress export from Tools > Export")
		}
		return fmt.Errorf("not a Disqus or WordPress export: it has <%.40s> where they have <disqus> or <rss>", root.Name.Local)
	})
	if errors.Is(err, io.EOF) && roots > 0 {
		return nil
	}
	return d.explain(err)
}

func (d document) explain(err error) error {
	line, column := d.InputPos()
	cause := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		cause = syntax.Msg
	}
	switch {
	case strings.HasPrefix(cause, "unexpected EOF") || errors.Is(err, io.EOF):
		cause = "the file is cut short"
	case cause == "invalid UTF-8":
		cause += `: mend the text that ends here, or name the file's encoding in its first line, as in <?xml version="1.0" encoding="ISO-8859-1"?>`
	}
	return fmt.Errorf("line %d, column %d: %s", line, column, cause)
}

// children calls read, which must consume the child, for each child of the element that was just opened.
func (d document) children(read func(xml.StartElement) error) error {
	for {
		d.source.sinceElement = 0
		token, err := d.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := read(token); err != nil {
				return err
			}
		case xml.EndElement:
			return nil
		}
	}
}

func (d document) line() int {
	line, _ := d.InputPos()
	return line
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

// decodeDeclared turns the text into UTF-8 before it is scrubbed, as some encodings are made of control bytes.
func decodeDeclared(text *bufio.Reader) (io.Reader, error) {
	start, _ := text.Peek(text.Size()) // A failure comes again with the next read.
	declared := declaredEncoding.FindSubmatch(start)
	if declared == nil {
		return text, nil
	}
	switch encoding, name := charset.Lookup(string(declared[1])); {
	case encoding == nil:
		return nil, fmt.Errorf("the declared encoding %.40q is not known: save the file as UTF-8", declared[1])
	case strings.HasPrefix(name, "utf-"): // Readable as it is, or the declaration would not have matched.
		return text, nil
	default:
		return encoding.NewDecoder().Reader(text), nil
	}
}

// scrubber drops the control characters that XML forbids and real exports have, raw or as references.
type scrubber struct {
	*bufio.Reader
	sinceElement int
}

var controlReference = regexp.MustCompile(`^(?i)#(x0*([0-8bcef]|1[0-9a-f])|0*([0-8]|1[124-9]|2[0-9]|3[01]));`)

// ReadByte is the only method that the decoder calls.
func (s *scrubber) ReadByte() (byte, error) {
	for {
		b, err := s.Reader.ReadByte()
		if s.sinceElement++; err == nil && s.sinceElement > maxElementSize {
			err = fmt.Errorf("an element is larger than %d MiB", maxElementSize>>20)
		}
		if err != nil {
			return 0, err
		}
		if b == '&' {
			ahead, _ := s.Peek(len("#x0000;"))
			if dropped, _ := s.Discard(len(controlReference.Find(ahead))); dropped > 0 {
				continue
			}
		}
		if b >= ' ' || b == '\t' || b == '\n' || b == '\r' {
			return b, nil
		}
	}
}
