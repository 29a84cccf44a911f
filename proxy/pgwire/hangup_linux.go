package pgwire

import "golang.org/x/sys/unix"

func peerClosed(fd int) bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}, 0)
	return err == nil && ready > 0
}
