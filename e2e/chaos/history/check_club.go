package history

import "fmt"

// Membership is one user's only stay in the run's private space. A user without one is an outsider throughout.
type Membership struct {
	User         string
	Joined, Left Span
}

// Secret is a message in the private space.
type Secret struct {
	Span
	Tag Tag
}

// Sighting is an attempt to see into the private space. An event's span runs from the start of its subscription.
type Sighting struct {
	Span
	Node, Reader, Way string
	// Admitted says that the answer had anything of the space. Refused says that it denied that the space exists.
	Admitted, Refused bool
	Secrets           []Tag
}

// checkSightings holds what each reader saw of the private space to the time in which they were a member.
func (c *checker) checkSightings() {
	memberships, written := map[string]life{}, map[Tag]Span{}
	each(&c.history.Memberships, func(m Membership) { memberships[m.User] = life{m.Joined, m.Left} })
	each(&c.history.Secrets, func(s Secret) { written[s.Tag] = s.Span })
	each(&c.history.Sightings, func(s Sighting) {
		member, hasJoined := memberships[s.Reader]
		if !hasJoined {
			member = unborn
		}
		what := fmt.Sprintf("%s of the private room for %q on %s", s.Way, s.Reader, s.Node)
		switch {
		case s.Admitted && !member.possiblyDuring(s.Span):
			c.report(Leaked, s.Span, what+" admits an outsider")
		case s.Refused && member.throughout(s.Span):
			c.report(Lost, s.Span, what+" refuses a member")
		}
		for _, tag := range s.Secrets {
			if member.ends.precedes(written[tag]) {
				c.report(Leaked, s.Span, fmt.Sprintf("%s has %s, written at %s, after their removal at %s", what, tag, written[tag], member.ends))
			}
		}
	})
}
