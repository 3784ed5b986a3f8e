package table

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/parley/parley/bench/load"
	"github.com/parley/parley/bench/rig"
)

// contender is a server and the work that it is timed on.
type contender struct {
	name   string
	server *rig.Server
	work   func(context.Context, time.Duration) (load.Result, error)
	// around, if set, wraps each round in what should not be measured.
	around func(ctx context.Context, round func() error) error
}

// race warms the contenders up, has them take turns for rounds of the given length, and prints what they did.
func (s *session) race(ctx context.Context, heading string, length time.Duration, contenders ...contender) ([]rounds, error) {
	for _, c := range contenders {
		if _, err := s.round(ctx, c, length/2, ""); err != nil {
			return nil, err
		}
	}
	results := make([]rounds, len(contenders))
	for round := range s.Rounds {
		for turn := range contenders {
			i := (round + turn) % len(contenders) // so that none always goes first
			measured, err := s.round(ctx, contenders[i], length, "")
			if err != nil {
				return nil, err
			}
			results[i] = rounds{contenders[i].name, append(results[i].samples, measured)}
		}
	}
	printRounds(heading, results...)
	return results, s.profile(ctx, length, contenders)
}

func (s *session) round(ctx context.Context, c contender, length time.Duration, profile string) (measured sample, err error) {
	round := func() (err error) {
		var profiler errgroup.Group
		if profile != "" {
			profiler.Go(func() error { return saveProfile(ctx, c.server, length, profile) })
		}
		measured, err = s.meter(c.server, func() (load.Result, error) { return c.work(ctx, length) })
		return errors.Join(err, profiler.Wait())
	}
	if c.around != nil {
		err = c.around(ctx, round)
	} else {
		err = round()
	}
	if err != nil {
		return sample{}, fmt.Errorf("%s: %w", c.name, err)
	}
	return measured, nil
}

// meter reads what some work costs the server and the databases.
func (s *session) meter(server *rig.Server, work func() (load.Result, error)) (sample, error) {
	databaseBefore, err1 := s.rig.DatabaseCPU()
	before, err2 := server.CPU()
	result, err := work()
	if err != nil {
		return sample{}, err
	}
	after, err3 := server.CPU()
	databaseAfter, err4 := s.rig.DatabaseCPU()
	resident, err5 := server.Resident()
	return sample{Result: result, cpu: after - before, databaseCPU: databaseAfter - databaseBefore, resident: resident},
		errors.Join(err1, err2, err3, err4, err5)
}

var notInFileNames = regexp.MustCompile(`[^a-z0-9]+`)

// profile gives Parley an extra round, since profiling would slow a measured one.
func (s *session) profile(ctx context.Context, length time.Duration, contenders []contender) error {
	for _, c := range contenders {
		if s.Profile == "" || !c.server.IsParley {
			continue
		}
		name := notInFileNames.ReplaceAllString(strings.ToLower(s.scenario+" "+c.name), "-")
		if _, err := s.round(ctx, c, max(length.Round(time.Second), time.Second), filepath.Join(s.Profile, name+".prof")); err != nil {
			return err
		}
	}
	return nil
}

func saveProfile(ctx context.Context, server *rig.Server, length time.Duration, path string) error {
	profile, err := server.CPUProfile(ctx, length)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	fmt.Println("Saving", path)
	return os.WriteFile(path, profile, 0o644)
}
