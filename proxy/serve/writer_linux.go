package serve

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// openForWriting asks for a read lease, which Linux refuses with EAGAIN while any process has the file open to write.
// It answers only the file's owner or a process with CAP_LEASE. Closing the file gives the lease back.
func openForWriting(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	var system unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false // these also say EAGAIN when their server has delegated nothing
	}
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
