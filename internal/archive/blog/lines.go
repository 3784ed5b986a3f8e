package blog

import "strings"

// lineWriter holds back white space until text follows it, so that tags and the line breaks beside them count once.
type lineWriter struct {
	out []byte

	// What is held back: the breaks that tags ask for, those in the text, then spaces or a list item's bullet.
	tagBreaks, textBreaks int
	space, bullet         string

	// quotes is how deep in quotations the next text is, and lastQuotes how deep the last was.
	quotes, lastQuotes int
	// verbatim keeps any number of blank lines.
	verbatim bool
	// markAt, once set to -1, becomes where the next text starts.
	markAt int
}

func (w *lineWriter) breakLine(breaks int) {
	w.tagBreaks, w.textBreaks, w.space = max(w.tagBreaks, breaks), 0, ""
}

func (w *lineWriter) text(text string) {
	const blanks = " \t\n"
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, blanks)
		w.hold(line[:len(line)-len(rest)])
		if words := strings.TrimRight(rest, blanks); words != "" {
			w.write(words)
			w.hold(rest[len(words):])
		}
	}
}

func (w *lineWriter) hold(space string) {
	if strings.HasSuffix(space, "\n") {
		w.textBreaks, w.space = w.textBreaks+1, ""
	} else if len(w.space) < 100 {
		w.space += space
	}
}

func (w *lineWriter) write(words string) {
	breaks := max(w.tagBreaks, w.textBreaks)
	if !w.verbatim {
		breaks = min(breaks, 2)
	}
	if len(w.out) == 0 {
		if breaks = 0; !w.verbatim {
			w.space = ""
		}
	}
	for i := range breaks {
		if w.out = append(w.out, '\n'); i < breaks-1 {
			w.out = append(w.out, strings.TrimSpace(quoteMarks(min(w.quotes, w.lastQuotes)))...)
		}
	}
	if breaks > 0 || len(w.out) == 0 {
		w.out = append(w.out, quoteMarks(w.quotes)...)
	}
	if w.bullet != "" {
		w.space = w.bullet
	}
	if w.out = append(w.out, w.space...); w.markAt < 0 {
		w.markAt = len(w.out)
	}
	w.out = append(w.out, words...)
	w.tagBreaks, w.textBreaks, w.space, w.bullet, w.lastQuotes = 0, 0, "", "", w.quotes
}

func quoteMarks(depth int) string { return strings.Repeat("> ", min(depth, maxNesting)) }
