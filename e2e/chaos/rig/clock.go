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

// BuildAhead compiles a Parley whose wall clock is five minutes ahead, for its libraries too. Timers keep their pace.
// Go reads the clock without libc, where faketime would catch it, so the build overlays the time package.
func BuildAhead(tb testing.TB) string {
	tb.Helper()
	const now = "func Now() Time {\n\tsec, nsec, mono := runtimeNow()\n"
	root, err := testenv.Root()
	require.NoError(tb, err)
	goroot, err := exec.CommandContext(tb.Context(), "go", "env", "GOROOT").Output()
	require.NoError(tb, err)
	original := filepath.Join(strings.TrimSpace(string(goroot)), "src/time/time.go")
	source, err := os.ReadFile(original)
	require.NoError(tb, err)
	before, after, found := strings.Cut(string(source), now)
	require.True(tb, found, "%s no longer contains %q", original, now)

	dir := tb.TempDir()
	patched, overlay, binary := filepath.Join(dir, "time.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "parley")
	replacements, err := json.Marshal(map[string]any{"Replace": map[string]string{original: patched}})
	require.NoError(tb, err)
	require.NoError(tb, os.WriteFile(patched, []byte(before+now+"\tsec += 5 * 60\n"+after), 0o600))
	require.NoError(tb, os.WriteFile(overlay, replacements, 0o600))
	output, err := exec.CommandContext(tb.Context(), "go", "build", "-C", root, "-overlay", overlay, "-o", binary, ".").CombinedOutput()
	require.NoError(tb, err, "%s", output)
	return binary
}
