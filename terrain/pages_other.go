//go:build !linux

package terrain

// useHugePages does nothing where the kernel takes no such advice.
func useHugePages[T any]([]T) {}
