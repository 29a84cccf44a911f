//go:build !linux

package pgwire

import (
	"errors"

	"golang.org/x/sys/unix"
)

// peerClosed misses a client that sent more bytes before it closed.
func peerClosed(fd int) bool {
	n, _, err := unix.Recvfrom(fd, make([]byte, 1), unix.MSG_PEEK|unix.MSG_DONTWAIT)
	return err == nil && n == 0 || errors.Is(err, unix.ECONNRESET)
}
