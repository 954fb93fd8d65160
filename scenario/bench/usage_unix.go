//go:build unix

package bench

import (
	"runtime"
	"syscall"
	"time"
)

func used() usage {
	var r syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &r) // it fails only for a wrong argument
	peak := uint64(r.Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return usage{time.Duration(r.Utime.Nano() + r.Stime.Nano()), peak}
}
