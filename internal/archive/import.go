package archive

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/parley/parley/internal/archive/blog"
	"github.com/parley/parley/internal/store"
)

const (
	progressPeriod = 2 * time.Second
	xmlGCPercent   = 40
)

// ImportCommand is `parley import`.
type ImportCommand struct {
	File     string         `arg:"" help:"JSON Lines, a Disqus export or a WordPress export, gzipped or not. - is standard input."`
	Rewrite  []blog.Rewrite `env:"PARLEY_IMPORT_REWRITE" placeholder:"OLD=NEW" help:"Replace the start of Disqus and WordPress page URLs, for a site that moved. The first that fits applies."`
	DryRun   bool           `env:"PARLEY_IMPORT_DRY_RUN" help:"Print the report and import nothing."`
	AllLines bool           `env:"PARLEY_IMPORT_ALL_LINES" help:"Report the line of every skipped record, not only the first ten for each reason."`
}

// Execute imports the file. Progress goes to stderr, and the report to stdout.
func (c *ImportCommand) Execute(ctx context.Context, db *store.Store, stdin io.Reader, stdout, stderr io.Writer) error {
	name, file := "standard input", &meter{reader: stdin}
	if c.File != "-" {
		opened, err := os.Open(c.File)
		if err != nil {
			return err
		}
		defer opened.Close()
		info, err := opened.Stat()
		if err != nil {
			return err
		}
		name, file = c.File, &meter{reader: opened, size: info.Size()}
	}
	im := newImporter(db, c.DryRun)
	stop := every(progressPeriod, func() { fmt.Fprintf(stderr, "Read %s; %d records done\n", file, im.report.counted.Load()) })
	err := im.finish(ctx, c.read(ctx, im, file))
	stop()
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	if err != nil && im.report.counted.Load() == 0 {
		return err
	}
	if c.DryRun {
		fmt.Fprint(stdout, "Dry run: nothing was imported.\n\n")
	}
	return errors.Join(err, im.report.print(stdout, c.AllLines))
}

func (c *ImportCommand) read(ctx context.Context, im *importer, file io.Reader) error {
	interruptible := untilDone(ctx, file)
	defer interruptible.Close()
	text, err := unpack(bufio.NewReader(interruptible))
	if err != nil {
		return err
	}
	switch isXML, err := startsLikeXML(text); {
	case err != nil:
		return err
	case isXML:
		// Putting comments in order keeps a little of each in memory, which the default would double.
		defer debug.SetGCPercent(debug.SetGCPercent(xmlGCPercent))
		im.inBlog = true
		return blog.Read(ctx, text, c.Rewrite, blogImporter{im})
	case len(c.Rewrite) > 0:
		return errors.New("--rewrite is for Disqus and WordPress exports, and this is JSON Lines")
	}
	return im.readLines(ctx, text)
}

// ImportRecords imports JSON Lines without a report.
func ImportRecords(ctx context.Context, db *store.Store, records io.Reader) error {
	im := newImporter(db, false)
	return im.finish(ctx, im.readLines(ctx, records))
}

// every calls tick until stop returns.
func every(period time.Duration, tick func()) (stop func()) {
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(period):
				tick()
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}
