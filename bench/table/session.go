package table

import (
	"context"
	"fmt"
	"time"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/report"
	"github.com/parley/parley/bench/rig"
)

// session is one run of the command.
type session struct {
	*Command
	rig      *rig.Rig
	verdicts []report.Verdict
	// largeRoom holds the million comments, which take too long to import twice.
	largeRoom *rig.Database

	// These belong to the current scenario.
	scenario string
	servers  []*rig.Server
}

// play runs a scenario, and then stops the servers that it started.
func (s *session) play(ctx context.Context, scenario scenario) error {
	s.scenario, s.servers = scenario.name, nil
	start := time.Now()
	err := scenario.run(s, ctx)
	for _, server := range s.servers {
		err = server.Explain(err)
		server.Close()
	}
	if err != nil {
		fmt.Printf("\n%s FAILED: %v\n", scenario.name, err)
		return fmt.Errorf("%s failed", scenario.name)
	}
	fmt.Printf("\n%s took %s.\n", scenario.name, time.Since(start).Round(time.Second))
	return nil
}

// keep has a server stopped when the scenario ends.
func (s *session) keep(server *rig.Server, err error) (*rig.Server, error) {
	if err == nil {
		s.servers = append(s.servers, server)
	}
	return server, err
}

func (s *session) startBaseline(args ...string) (*rig.Server, error) {
	return s.keep(s.rig.StartSelf(append([]string{"baseline"}, args...)...))
}

// startParley starts a node on a new database that holds these archives.
func (s *session) startParley(ctx context.Context, archives ...chatter.Archive) (*rig.Server, error) {
	database, err := s.newDatabase(ctx, archives...)
	if err != nil {
		return nil, err
	}
	return s.startVisited(ctx, database)
}

func (s *session) newDatabase(ctx context.Context, archives ...chatter.Archive) (*rig.Database, error) {
	database, err := s.rig.NewDatabase(ctx)
	if err != nil {
		return nil, err
	}
	for _, archive := range archives {
		if _, err := database.Import(ctx, archive); err != nil {
			return nil, err
		}
	}
	return database, nil
}

func (s *session) judge(verdict report.Verdict) {
	verdict.What = s.scenario + ": " + verdict.What
	s.verdicts = append(s.verdicts, verdict)
}

func (s *session) scaled(n int) int { return int(float64(n) * s.Scale) }

func (s *session) roundLength() time.Duration { return time.Duration(s.Seconds * float64(time.Second)) }
