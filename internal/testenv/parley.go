package testenv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// BuildBinary returns the path of the parley binary: the one PARLEY_TEST_BINARY names,
// or else one built from this checkout, once, and removed by Close.
func BuildBinary() (string, error) { return binary() }

var binary = sync.OnceValues(func() (string, error) {
	if named := os.Getenv("PARLEY_TEST_BINARY"); named != "" {
		return filepath.Abs(named)
	}
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir, err := newTempDir(nil)
	if err != nil {
		return "", err
	}
	onClose(dir.remove)
	path := filepath.Join(dir.path, "parley")
	if output, err := exec.Command("go", "build", "-C", root, "-o", path, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
})

// Root returns the top folder of the checkout.
func Root() (string, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/parley/parley").Output()
	if err != nil {
		return "", fmt.Errorf("find the checkout with go list: %w", err)
	}
	return strings.TrimSpace(string(dir)), nil
}

var (
	readyLine     = regexp.MustCompile(`Parley is ready at http://(\S+)\n`)
	parleySetting = regexp.MustCompile(`^(PARLEY_\w+|OTEL_\w+|DATABASE_URL|REDIS_URL|GOGC)=`)
)

// Environ returns an environment for the parley binary: Secret as its signing key, then the given
// NAME=value settings. The developer's own settings are left out, so no test reaches their database.
// So is GOGC, which CI raises for its compilers.
func Environ(settings ...string) []string {
	inherited := slices.DeleteFunc(os.Environ(), parleySetting.MatchString)
	return slices.Concat(inherited, []string{"PARLEY_JWT_SECRET=" + Secret}, settings)
}

// StartParley runs `parley serve` with Environ(settings...) and waits for its ready line.
// Unless the settings say otherwise it has a free port, and a data folder that lasts until Close.
func StartParley(binary string, settings []string, flags ...string) (*Server, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	server := new(Server)
	server.Process, err = Start(Spec{
		Program: binary,
		Args:    append([]string{"serve"}, flags...),
		Env:     Environ(append([]string{"PARLEY_ADDR=" + loopback(port)}, settings...)...),
		Ready: func(_ context.Context, p *Process) error {
			match := readyLine.FindStringSubmatch(p.Stdout())
			if match == nil {
				return errors.New("no ready line")
			}
			if server.addr != match[1] { // a restart on the same address must not race with readers
				server.addr, server.url = match[1], "http://"+match[1]
			}
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	return server, nil
}
