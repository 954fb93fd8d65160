package dis

import "golang.org/x/sys/windows"

// bindsBroadcast is false because a socket bound to an interface's address hears that interface's broadcasts too.
const bindsBroadcast = false

// share lets other programs bind a socket's port.
func share(fd uintptr, _ bool) error {
	return windows.SetsockoptInt(windows.Handle(fd), windows.SOL_SOCKET, windows.SO_REUSEADDR, 1)
}

func overflows([]byte) (total uint32, known bool) { return 0, false }

// synchronised is false because the system is not asked.
func synchronised() bool { return false }
