// Package socket makes TCP connections cheaper for a process that does little but relay.
package socket

import "net"

// Direct returns a connection that behaves as conn does. On Linux its reads and writes pass by Go's scheduler.
func Direct(conn net.Conn) net.Conn { return wrap(conn, false) }

// Batching is Direct for a connection that sends requests and reads replies.
// Once a reply has passed a megabyte, the rest is read in batches, each up to about a millisecond late.
func Batching(conn net.Conn) net.Conn { return wrap(conn, true) }
