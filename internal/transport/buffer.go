package transport

import (
	"sync"

	"github.com/parley/parley/internal/feed"
)

// buffer is borrowed for one read or one write, so that an idle connection holds none.
type buffer struct{ bytes []byte }

var buffers = sync.Pool{New: func() any { return &buffer{bytes: make([]byte, 0, 4<<10)} }}

func takeBuffer() *buffer { return buffers.Get().(*buffer) }

func (b *buffer) release() {
	if b.bytes = b.bytes[:0]; cap(b.bytes) <= 4*feed.BatchSize {
		buffers.Put(b)
	}
}
