package audience

import (
	"context"
	"encoding/binary"
	"errors"
	"net"
	"syscall"

	"github.com/gobwas/ws"
	"golang.org/x/sys/unix"
)

func dial(ctx context.Context, source net.IP, protocol Protocol, addr string) (*net.TCPConn, error) {
	tcp := net.Dialer{LocalAddr: &net.TCPAddr{IP: source}, KeepAlive: -1, Control: sparePorts}
	dialer := ws.Dialer{Protocols: protocol.subprotocols(), Timeout: stallTimeout, NetDial: tcp.DialContext}
	// No server speaks before its client, so the handshake leaves nothing buffered.
	conn, _, _, err := dialer.Dial(ctx, "ws://"+addr+"/graphql")
	if err != nil {
		return nil, err
	}
	return conn.(*net.TCPConn), nil
}

// sparePorts lets connections to different servers share a local port, and frees it at once on close.
func sparePorts(_, _ string, conn syscall.RawConn) error {
	var err error
	control := conn.Control(func(fd uintptr) {
		err = errors.Join(
			unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_BIND_ADDRESS_NO_PORT, 1),
			unix.SetsockoptLinger(int(fd), unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}))
	})
	return errors.Join(control, err)
}

// cutFrame splits a server's first frame off data in place, which gobwas/ws's readers cannot do.
func cutFrame(data []byte) (op ws.OpCode, payload, rest []byte, whole bool) {
	const lengthIn2Bytes, lengthIn8Bytes = 126, 127
	if len(data) < 2 {
		return 0, nil, nil, false
	}
	header, length := 2, int(data[1])
	switch {
	case length == lengthIn2Bytes && len(data) >= 4:
		header, length = 4, int(binary.BigEndian.Uint16(data[2:]))
	case length == lengthIn8Bytes && len(data) >= 10:
		header, length = 10, int(binary.BigEndian.Uint64(data[2:]))
	}
	if len(data) < header+length {
		return 0, nil, nil, false
	}
	return ws.OpCode(data[0] & 0x0f), data[header : header+length], data[header+length:], true
}
