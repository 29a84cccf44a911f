//go:build !linux || race

package socket

import "net"

// The race detector needs package syscall's reads and writes, from which it learns what a message orders.
func wrap(conn net.Conn, _ bool) net.Conn { return conn }
