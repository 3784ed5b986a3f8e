package testenv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// patience is how long a server may take to start or stop, on a machine that may be very busy.
const patience = 90 * time.Second

// Spec describes a server program. It must stay in the foreground and stop on SIGINT.
type Spec struct {
	Program string
	Args    []string
	Env     []string            // nil inherits this process's
	User    *syscall.Credential // nil is the current user

	// Prepare, if set, runs once in the server's working folder before the first start.
	Prepare func(dir string) error
	// Ready is polled after every start until it returns nil.
	Ready func(ctx context.Context, p *Process) error
}

// Process is a server in a temporary working folder. It never outlives the program that started
// it, even one that crashes. One goroutine at a time may stop or restart it.
type Process struct {
	spec   Spec
	dir    *tempDir
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start runs a server and waits until it is ready. Close it when done.
func Start(spec Spec) (*Process, error) {
	dir, err := newTempDir(spec.User)
	if err != nil {
		return nil, err
	}
	p := &Process{spec: spec, dir: dir}
	if spec.Prepare != nil {
		err = spec.Prepare(dir.path)
	}
	if err == nil {
		err = p.Restart()
	}
	if err != nil {
		return nil, errors.Join(err, dir.remove())
	}
	return p, nil
}

// Dir returns the server's working folder.
func (p *Process) Dir() string { return p.dir.path }

// PID returns the process ID of the latest start.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stdout returns the standard output of the latest start.
func (p *Process) Stdout() string { return p.read("stdout") }

// Stderr returns the standard error of every start so far.
func (p *Process) Stderr() string { return p.read("stderr") }

// Running reports whether the server has yet to exit.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.cmd != nil
	}
}

// Stop shuts the server down in good order, keeping its files for Restart.
// It is an error for the server to need killing or to exit with a failure.
func (p *Process) Stop() error { return p.StopWith(syscall.SIGINT) }

// StopWith is Stop by another signal.
func (p *Process) StopWith(signal syscall.Signal) error {
	if !p.Running() {
		return nil
	}
	p.Thaw()
	_ = p.cmd.Process.Signal(signal) // fails only if it has just exited
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.Kill()
	}
	if !p.cmd.ProcessState.Success() {
		return p.failure(fmt.Errorf("did not stop cleanly: %s", p.cmd.ProcessState))
	}
	return nil
}

// Kill ends the server as a crash would, keeping its files for Restart.
func (p *Process) Kill() {
	if p.Running() {
		p.Freeze() // so that it cannot fork between the listing of its children and their end
		p.signalFamily(syscall.SIGKILL)
		<-p.exited
	}
}

// Freeze suspends the server: its connections stay open and nothing answers.
func (p *Process) Freeze() { p.signalFamily(syscall.SIGSTOP) }

// Thaw undoes Freeze.
func (p *Process) Thaw() { p.signalFamily(syscall.SIGCONT) }

// Restart stops the server if it is running, and starts it with the same address and files.
func (p *Process) Restart() error {
	if err := p.Stop(); err != nil {
		return err
	}
	if err := p.launch(); err != nil {
		return err
	}
	if err := p.awaitReady(); err != nil {
		p.Kill()
		return p.failure(err)
	}
	return nil
}

// Close stops the server and removes its files.
func (p *Process) Close() error { return errors.Join(p.Stop(), p.dir.remove()) }

func (p *Process) launch() error {
	stdout, err := os.Create(filepath.Join(p.Dir(), "stdout"))
	if err != nil {
		return err
	}
	defer stdout.Close()
	stderr, err := os.OpenFile(filepath.Join(p.Dir(), "stderr"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer stderr.Close()

	cmd := exec.Command(p.spec.Program, p.spec.Args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.Dir(), p.spec.Env, stdout, stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.spec.User, Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	dismiss, err := ifAbandoned(`kill -INT "$1"; kill -CONT "$1" $(pgrep -P "$1")`, strconv.Itoa(cmd.Process.Pid))
	if err != nil {
		return errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	exited := make(chan struct{})
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // the outcome is read from ProcessState
		dismiss()
		close(exited)
	}()
	return nil
}

func (p *Process) awaitReady() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for {
		err := p.spec.Ready(ctx, p)
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return fmt.Errorf("ended before it was ready: %s", p.cmd.ProcessState)
		case <-ctx.Done():
			return fmt.Errorf("not ready after %s: %w", patience, err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// signalFamily signals the server and its children. A process group would not do:
// each of PostgreSQL's children leads a session of its own.
func (p *Process) signalFamily(signal syscall.Signal) {
	if !p.Running() {
		return
	}
	if signal == syscall.SIGSTOP {
		_ = p.cmd.Process.Signal(signal) // first, so that the list below is complete
	}
	children, _ := exec.Command("pgrep", "-P", strconv.Itoa(p.PID())).Output() // fails when there are none
	for child := range strings.FieldsSeq(string(children)) {
		if pid, err := strconv.Atoi(child); err == nil {
			_ = syscall.Kill(pid, signal)
		}
	}
	_ = p.cmd.Process.Signal(signal)
}

func (p *Process) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.Dir(), name)) // empty once closed
	return string(text)
}

func (p *Process) failure(err error) error {
	const tail = 4000
	output := p.Stdout() + p.Stderr()
	return fmt.Errorf("%s %w\n%s", filepath.Base(p.spec.Program), err, output[max(0, len(output)-tail):])
}
