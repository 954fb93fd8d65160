package bench

import (
	"runtime"
	"syscall"
	"time"
)

// used gives as the peak all that Go has taken from the system, which is a little more.
func used() usage {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // a constant, with which neither call fails
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	span := func(t syscall.Filetime) time.Duration {
		return 100 * (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime))
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return usage{span(kernel) + span(user), memory.Sys}
}
