package rig

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testenv"
)

// Patch replaces one piece of a source file, for one build and without touching the file.
type Patch struct {
	File     string // absolute, or else from the top of the checkout
	Old, New string
}

// FastClock sets a binary's wall clock five minutes ahead, for its libraries too. Timers keep their pace.
func FastClock(tb testing.TB) Patch {
	tb.Helper()
	goroot, err := exec.CommandContext(tb.Context(), "go", "env", "GOROOT").Output()
	require.NoError(tb, err)
	const now = "func Now() Time {\n\tsec, nsec, mono := runtimeNow()\n"
	return Patch{filepath.Join(strings.TrimSpace(string(goroot)), "src/time/time.go"), now, now + "\tsec += 5 * 60\n"}
}

// Build compiles Parley with a patch, so that the product needs no hooks for tests.
func Build(tb testing.TB, patch Patch) string {
	tb.Helper()
	root, err := testenv.Root()
	require.NoError(tb, err)
	if !filepath.IsAbs(patch.File) {
		patch.File = filepath.Join(root, patch.File)
	}
	source, err := os.ReadFile(patch.File)
	require.NoError(tb, err)
	require.Equal(tb, 1, strings.Count(string(source), patch.Old), "times that %s contains %q", patch.File, patch.Old)

	dir := tb.TempDir()
	patched, overlay, binary := filepath.Join(dir, "patched.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "parley")
	replacements, err := json.Marshal(map[string]any{"Replace": map[string]string{patch.File: patched}})
	require.NoError(tb, err)
	require.NoError(tb, os.WriteFile(patched, []byte(strings.Replace(string(source), patch.Old, patch.New, 1)), 0o600))
	require.NoError(tb, os.WriteFile(overlay, replacements, 0o600))
	output, err := exec.CommandContext(tb.Context(), "go", "build", "-C", root, "-overlay", overlay, "-o", binary, ".").CombinedOutput()
	require.NoError(tb, err, "%s", output)
	return binary
}
