//go:build unix && !linux

package dis

import (
	"errors"

	"golang.org/x/sys/unix"
)

// bindsBroadcast is false because the loopback interface here has no broadcast address to bind.
const bindsBroadcast = false

// share lets other programs bind a socket's port.
func share(fd uintptr, _ bool) error {
	return errors.Join(
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEPORT, 1))
}

func overflows([]byte) (total uint32, known bool) { return 0, false }

// synchronised is false because the system is not asked.
func synchronised() bool { return false }
