package crowd

import (
	"context"
	"net"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/rig"
)

const (
	joinPath  = "/join"
	awaitPath = "/await"
)

// Viewers is a process that holds one part of the crowd, since no process may open enough files for all of it.
type Viewers struct{ rig.Listener }

type joinRequest struct {
	Room   audience.GraphQL
	Size   int
	Nodes  []string
	Source net.IP
	// Signed-in viewers are different users, counted from FirstUser.
	SignedIn  bool
	FirstUser int
}

func (j joinRequest) protocol(viewer int) audience.Protocol {
	if j.SignedIn {
		return j.Room.As(j.FirstUser + viewer).WithReminders()
	}
	return j.Room
}

// Run serves until the process is killed. It expects one join, and then any number of awaits.
func (v *Viewers) Run(ctx context.Context) error {
	var viewers *audience.Audience
	rig.Handle(joinPath, func(join joinRequest) (_ struct{}, err error) {
		config := audience.Config{Protocol: join.protocol, Size: join.Size, Addrs: join.Nodes, Source: join.Source, Resume: true}
		if join.Room.StartsNow {
			config.Summary, config.Resume = audience.ReadSample, false
		}
		viewers, err = audience.Join(ctx, config)
		return struct{}{}, err
	})
	rig.Handle(awaitPath, func(comments int) (audience.Report, error) {
		err := viewers.Await(comments)
		return viewers.Report(), err
	})
	return v.Serve()
}
