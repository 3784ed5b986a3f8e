package testenv

// Options adjusts a private PostgreSQL or Redis.
type Options struct {
	// Durable makes an acknowledged write reach the disk, as in production.
	// Otherwise PostgreSQL never syncs and Redis starts empty each time.
	Durable bool
	// Args are added to the server's command line, and win over the defaults.
	Args []string
}

// Server is a Process that listens on a loopback address.
type Server struct {
	*Process
	addr, url string
}

// Addr returns the server's host and port.
func (s *Server) Addr() string { return s.addr }

// URL returns what a client connects to.
func (s *Server) URL() string { return s.url }

func startServer(spec Spec, port int, url string) (*Server, error) {
	process, err := Start(spec)
	if err != nil {
		return nil, err
	}
	return &Server{Process: process, addr: loopback(port), url: url}, nil
}
