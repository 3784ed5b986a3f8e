package testenv

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
)

// packageFolders are where Debian and Homebrew put server programs that are not on PATH.
var packageFolders = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/sbin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
}

// Program returns the path of an installed program, such as pg_dump or nginx.
func Program(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	for _, folder := range packageFolders {
		if paths, _ := filepath.Glob(filepath.Join(folder, name)); len(paths) > 0 {
			return paths[len(paths)-1], nil
		}
	}
	return "", fmt.Errorf("%s is not installed: run `make tools`", name)
}

var givenPorts sync.Map

// FreePort returns a loopback port that nothing listens on. It lies below the range that the
// kernel gives to outgoing connections, so it is still free when a stopped server comes back.
func FreePort() (int, error) {
	const lowest, span, attempts = 10000, 20000, 100
	for range attempts {
		port := lowest + rand.IntN(span)
		if _, given := givenPorts.LoadOrStore(port, true); given {
			continue
		}
		if canBind(port) {
			return port, nil
		}
	}
	return 0, errors.New("found no free port on 127.0.0.1")
}

// canBind never listens, since a child that is starting inherits the socket and would keep the port taken.
func canBind(port int) bool {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return false
	}
	return errors.Join(
		syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1),
		syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}),
		syscall.Close(socket),
	) == nil
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

// ifAbandoned runs a shell script should this program end before it calls dismiss. A test that
// panics or times out runs no clean-up, but its end does close the pipe that the shell is reading.
func ifAbandoned(script, arg string) (dismiss func(), err error) {
	shell := exec.Command("sh", "-c", "read -r dismissed || { "+script+"; }", "sh", arg)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of Ctrl-C
	pipe, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() {
		_, _ = fmt.Fprintln(pipe)
		_ = shell.Wait()
	}), nil
}

// tempDir is a folder that is removed even if this program crashes.
type tempDir struct {
	path    string
	dismiss func()
}

func newTempDir(owner *syscall.Credential) (*tempDir, error) {
	path, err := os.MkdirTemp("", "parley-testenv-")
	if err != nil {
		return nil, err
	}
	// The pause lets a server in the folder shut down first.
	dismiss, err := ifAbandoned(`sleep 3; rm -rf "$1"`, path)
	if err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	dir := &tempDir{path: path, dismiss: dismiss}
	if owner != nil {
		if err := os.Chown(path, int(owner.Uid), int(owner.Gid)); err != nil {
			return nil, errors.Join(err, dir.remove())
		}
	}
	return dir, nil
}

func (d *tempDir) remove() error {
	d.dismiss()
	return os.RemoveAll(d.path)
}
