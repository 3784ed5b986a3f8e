// Package baseline holds the servers that Parley is measured against. Each runs as a process of its own.
package baseline

import (
	"io"
	"net/http"
	"strconv"

	"github.com/parley/parley/bench/baseline/plain"
	"github.com/parley/parley/bench/rig"
)

// Command chooses a baseline.
type Command struct {
	Bare       Bare          `cmd:""`
	Gqlgen     plain.Command `cmd:""`
	Centrifuge Centrifuge    `cmd:""`
	Inserts    Inserts       `cmd:""`
}

// Bare is the floor: net/http reading a request and sending fixed bytes.
type Bare struct {
	rig.Listener
	Answer string `required:""`
}

// Run serves until the process is killed.
func (b *Bare) Run() error {
	answer := []byte(b.Answer)
	contentType, contentLength := []string{"application/json"}, []string{strconv.Itoa(len(answer))}
	http.HandleFunc("/graphql", func(w http.ResponseWriter, r *http.Request) {
		// The client notices if either of these fails.
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header()["Content-Type"], w.Header()["Content-Length"] = contentType, contentLength
		_, _ = w.Write(answer)
	})
	return b.Serve()
}
