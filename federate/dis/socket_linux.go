package dis

import (
	"encoding/binary"
	"errors"

	"golang.org/x/sys/unix"
)

// bindsBroadcast says that a socket bound to an interface's address hears no broadcasts, so they need one of their own.
const bindsBroadcast = true

// share lets other programs bind a socket's port, whichever of the two ways they ask for it.
func share(fd uintptr, fairly bool) error {
	err := errors.Join(
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RXQ_OVFL, 1),
		// Otherwise it would hear every group that any program has joined.
		unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0))
	if err != nil || !fairly {
		return err
	}
	return unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEPORT, 1)
}

// overflows reads a socket's count of dropped datagrams from the only control message that it asks for.
func overflows(control []byte) (total uint32, known bool) {
	if len(control) < unix.CmsgLen(4) {
		return 0, false
	}
	return binary.NativeEndian.Uint32(control[unix.CmsgLen(0):]), true
}

// synchronised reports whether the system's clock is being kept to UTC, closely enough to measure delay by.
func synchronised() bool {
	const worst = 5000   // microseconds
	var clock unix.Timex // with no modes set, it is only read
	state, err := unix.Adjtimex(&clock)
	return err == nil && state != unix.TIME_ERROR && clock.Esterror <= worst
}
