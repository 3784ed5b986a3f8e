package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/parley/parley/internal/store"
)

// ImportCommand is `parley import`.
type ImportCommand struct {
	File     string `arg:"" help:"JSON Lines, a Disqus export or a WordPress export, gzipped or not. - is standard input."`
	DryRun   bool   `env:"PARLEY_IMPORT_DRY_RUN" help:"Print the report and write nothing."`
	AllLines bool   `env:"PARLEY_IMPORT_ALL_LINES" help:"Report the line of every skipped record, not only the first ten for each reason."`
}

// Execute imports the file. Progress goes to stderr, and the report to stdout.
func (c *ImportCommand) Execute(ctx context.Context, db *store.Store, stdin io.Reader, stdout, _ io.Writer) error {
	if c.File != "-" {
		file, err := os.Open(c.File)
		if err != nil {
			return err
		}
		defer file.Close()
		stdin = file
	}
	im := newImporter(db, c.DryRun)
	err := im.finish(ctx, im.readLines(ctx, stdin))
	if err != nil {
		err = fmt.Errorf("%s: %w", c.File, err)
	}
	return errors.Join(err, im.report.print(stdout, c.AllLines))
}

// ImportRecords imports JSON Lines without a report.
func ImportRecords(ctx context.Context, db *store.Store, records io.Reader) error {
	im := newImporter(db, false)
	return im.finish(ctx, im.readLines(ctx, records))
}
