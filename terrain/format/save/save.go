// Package save is the one way in which Opfor writes a file that it may be replacing: whole, or not at all.
package save

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Bytes is Stream for what is already in memory.
func Bytes(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream puts what write produces in a file, making its folder if need be. If anything fails, the old file stays. A new file gets
// the user's usual permissions, and an old one keeps its own. A link stays a link, a device or a pipe is written to, and a file
// marked read-only is refused.
func Stream(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	switch {
	case err != nil:
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	case !old.Mode().IsRegular():
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	case old.Mode().Perm()&0o200 == 0:
		return &fs.PathError{Op: "write", Path: path, Err: errors.New("it is read-only")}
	}

	// os.CreateTemp would make a file that only its owner can read.
	draft := filepath.Join(filepath.Dir(path), ".opfor-"+rand.Text())
	err = fill(draft, old, write)
	if err == nil {
		err = atomic.ReplaceFile(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // it may never have been made
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == draft {
		return &fs.PathError{Op: "write", Path: path, Err: failure.Err}
	}
	return err
}

// fill makes a new file, with the permissions of an old one if there is any.
func fill(path string, old fs.FileInfo, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some removable disks have no permissions
	}
	if err := write(file); err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
