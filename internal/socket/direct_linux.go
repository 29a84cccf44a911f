//go:build !race

package socket

import (
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	longReply = 1 << 20
	// maxTransfer keeps each system call short, since nothing can preempt it.
	maxTransfer = 256 << 10
	batchBytes  = 512 << 10
	batchTime   = time.Millisecond
)

// direct makes raw system calls, which is safe because its socket never blocks. An ordinary call wakes the
// runtime's monitor, which then hands the caller's work to another thread: that costs more than a short query does.
type direct struct {
	*net.TCPConn
	raw     syscall.RawConn
	in, out transfer

	batching bool
	// reply counts the bytes read since the last write, and drained says that the last read left none behind.
	reply   atomic.Int64
	drained bool
}

// transfer is one direction of a socket. Its mutex guards it for a whole Read or Write.
type transfer struct {
	sync.Mutex
	call, flags uintptr
	data        []byte
	done        int
	errno       syscall.Errno
	// attempt is try, bound once so that no transfer allocates.
	attempt func(fd uintptr) bool
}

func wrap(conn net.Conn, batching bool) net.Conn {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return conn
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return conn
	}
	d := &direct{TCPConn: tcp, raw: raw, batching: batching}
	d.in.call, d.in.attempt = unix.SYS_RECVFROM, d.in.try
	d.out.call, d.out.flags, d.out.attempt = unix.SYS_SENDTO, unix.MSG_NOSIGNAL, d.out.try
	return d
}

// try reports false if the socket is not ready.
func (t *transfer) try(fd uintptr) bool {
	for {
		n, _, errno := unix.RawSyscall6(t.call, fd, uintptr(unsafe.Pointer(&t.data[0])), uintptr(len(t.data)), t.flags, 0, 0)
		if errno != unix.EINTR {
			t.done, t.errno = int(n), errno
			return errno != unix.EAGAIN
		}
	}
}

// move transfers some of data, which is not empty. It waits for the socket through when.
func (t *transfer) move(name string, data []byte, when func(func(uintptr) bool) error) (int, error) {
	t.data = data[:min(len(data), maxTransfer)]
	err := when(t.attempt)
	t.data = nil
	switch {
	case err != nil:
		return 0, err
	case t.errno != 0:
		return 0, &net.OpError{Op: name, Net: "tcp", Err: os.NewSyscallError(name, t.errno)}
	}
	return t.done, nil
}

func (d *direct) Read(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	d.in.Lock()
	defer d.in.Unlock()
	if d.batching && d.drained && d.reply.Load() > longReply {
		d.gather()
	}
	n, err := d.in.move("read", data, d.raw.Read)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	d.reply.Add(int64(n))
	d.drained = n < min(len(data), maxTransfer)
	return n, err
}

// gather lets bytes pile up. PostgreSQL sends 8 KB at a time, and waking for each costs more than relaying it.
func (d *direct) gather() {
	d.wakeAt(batchBytes)
	time.Sleep(batchTime)
	d.wakeAt(1)
}

func (d *direct) wakeAt(bytes int) {
	// Only a closed socket refuses, and the next read reports that.
	_ = d.raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RCVLOWAT, bytes) })
}

func (d *direct) Write(data []byte) (written int, err error) {
	d.out.Lock()
	defer d.out.Unlock()
	d.reply.Store(0)
	for written < len(data) && err == nil {
		var n int
		n, err = d.out.move("write", data[written:], d.raw.Write)
		written += n
	}
	return written, err
}
