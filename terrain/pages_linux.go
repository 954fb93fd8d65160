package terrain

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// useHugePages asks the kernel to hold a table in 2 MB pages. Look-ups scattered over tens of megabytes otherwise spend
// much of their time walking page tables.
func useHugePages[T any](table []T) {
	const hugePage = 2 << 20
	size := len(table) * int(unsafe.Sizeof(table[0]))
	if size < hugePage {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), size)
	start := int(-uintptr(unsafe.Pointer(&table[0])) % hugePage)
	// It is only advice: a kernel that cannot follow it costs speed and nothing else.
	_ = unix.Madvise(bytes[start:start+(size-start)/hugePage*hugePage], unix.MADV_COLLAPSE)
}
