package rig

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/parley/parley/internal/testenv"
)

// MB is the megabyte of every report.
const MB = 1e6

// CPU is the processor time that the server has used.
func (s *Server) CPU() (time.Duration, error) { return processCPU(s.PID()) }

// Resident is the server's resident memory in bytes.
func (s *Server) Resident() (float64, error) {
	status, err := processStatus(s.PID())
	return float64(status.VmRSS), err
}

// OpenFiles counts the server's files and sockets.
func (s *Server) OpenFiles() (int, error) {
	process, err := procfs.NewProc(s.PID())
	if err != nil {
		return 0, err
	}
	return process.FileDescriptorsLen()
}

// DatabaseCPU is the processor time that PostgreSQL, with all its backends, and Redis have used.
func (r *Rig) DatabaseCPU() (time.Duration, error) {
	for {
		ended, beforeErr := endedChildrenCPU(r.Postgres.PID())
		running, postgresErr := familyCPU(r.Postgres.PID())
		endedSince, afterErr := endedChildrenCPU(r.Postgres.PID())
		redis, redisErr := processCPU(r.Redis.PID())
		// A backend that ends meanwhile may be in neither sum.
		if err := errors.Join(beforeErr, postgresErr, afterErr, redisErr); err != nil || endedSince == ended {
			return ended + running + redis, err
		}
	}
}

// familyCPU is the processor time of a process and its running children.
func familyCPU(pid int) (time.Duration, error) {
	processes, err := procfs.AllProcs()
	var total time.Duration
	for _, process := range processes {
		if stat, gone := process.Stat(); gone == nil && (stat.PID == pid || stat.PPID == pid) {
			own, _ := processCPU(stat.PID) // zero once it has ended
			total += own
		}
	}
	return total, err
}

func endedChildrenCPU(pid int) (time.Duration, error) {
	const tick = 10 * time.Millisecond
	process, err := procfs.NewProc(pid)
	if err != nil {
		return 0, err
	}
	stat, err := process.Stat()
	return time.Duration(stat.CUTime+stat.CSTime) * tick, err
}

// processCPU reads a process's CPU clock, as clock_getcpuclockid(3) names it. /proc counts only hundredths of a second.
func processCPU(pid int) (time.Duration, error) {
	const schedulerClock = 2
	var used unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &used); err != nil {
		return 0, fmt.Errorf("read the CPU time of process %d: %w", pid, err)
	}
	return time.Duration(used.Nano()), nil
}

func processStatus(pid int) (procfs.ProcStatus, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return procfs.ProcStatus{}, err
	}
	return process.NewStatus()
}

// Machine describes what a run's figures were measured on.
func (r *Rig) Machine() (string, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return "", err
	}
	cpus, cpuErr := proc.CPUInfo()
	memory, memoryErr := proc.Meminfo()
	postgres, postgresErr := version("postgres")
	redis, redisErr := version("redis-server")
	if err := errors.Join(cpuErr, memoryErr, postgresErr, redisErr); err != nil {
		return "", err
	}
	return fmt.Sprintf("%d cores of %s, %.0f GB, shared by all processes; %s, %s; PostgreSQL %s, Redis %s",
		runtime.NumCPU(), cpus[0].ModelName, float64(*memory.MemTotalBytes)/1e9, runtime.Version(), r.gogc(), postgres, redis), nil
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)

func version(name string) ([]byte, error) {
	program, err := testenv.Program(name)
	if err != nil {
		return nil, err
	}
	output, err := exec.Command(program, "--version").Output()
	return versionNumber.Find(output), err
}
