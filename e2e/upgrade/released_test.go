package upgrade

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/parley/parley/internal/testenv"
)

// releasedCommit is the last release, whose nodes must keep working beside this version's.
const releasedCommit = "01e8e8a72f18f5e1f0ff62480b71c901299ab49d"

// releasedBinary is the one that PARLEY_TEST_RELEASED_BINARY names, or else one built from its commit and kept in the user's cache.
var releasedBinary = sync.OnceValues(func() (string, error) {
	if named := os.Getenv("PARLEY_TEST_RELEASED_BINARY"); named != "" {
		return filepath.Abs(named)
	}
	root, err := testenv.Root()
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	binary := filepath.Join(cache, "parley", releasedCommit)
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	return binary, buildReleased(root, binary)
})

// buildReleased leaves out the web pages, and does not optimise Parley's own code, which would take most of the time.
func buildReleased(root, binary string) error {
	if err := os.MkdirAll(filepath.Dir(binary), 0o750); err != nil {
		return err
	}
	source, err := os.MkdirTemp(filepath.Dir(binary), "source-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(source)
	archive := filepath.Join(source, "source.tar")
	if err := run("git", "-C", root, "archive", "--output", archive, releasedCommit); err != nil {
		return fmt.Errorf("this test needs the released commit, so run `git fetch --unshallow` or set PARLEY_TEST_RELEASED_BINARY: %w", err)
	}
	if err := run("tar", "-xf", archive, "-C", source); err != nil {
		return err
	}
	if err := run("go", "build", "-C", source, "-buildvcs=false", "-gcflags=./...=-N -l -dwarf=false", "-ldflags=-s -w", "-o", "parley", "."); err != nil {
		return err
	}
	return os.Rename(filepath.Join(source, "parley"), binary)
}

func run(program string, args ...string) error {
	if output, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
