package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/opfor/opfor/scenario/recording"
)

// ErrRecording is the answer to a Save over a recording, or under the name of one.
var ErrRecording = errors.New("a recording")

// Save streams a result into a file, whole or not at all.
func Save(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	existing, err := os.Stat(path)
	isNew := err != nil
	if !isNew && !existing.Mode().IsRegular() {
		// A device or a pipe is written to, not replaced.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	if r, err := recording.Open(path); err == nil {
		r.Close()
		return fmt.Errorf("%s is %w, and is never overwritten", path, ErrRecording)
	}
	if strings.EqualFold(filepath.Ext(path), ".opfor") {
		return fmt.Errorf("%s would be taken for %w", path, ErrRecording)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	reader, writer := io.Pipe()
	saved := make(chan error)
	go func() {
		err := atomic.WriteFile(path, reader)
		reader.CloseWithError(err)
		saved <- err
	}()
	err = write(writer)
	writer.CloseWithError(err)
	if saveErr := <-saved; saveErr != nil && (err == nil || errors.Is(err, saveErr)) {
		return fmt.Errorf("%s: %w", path, saveErr)
	}
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted, so %s was not written", path)
	}
	if err == nil && isNew {
		return os.Chmod(path, 0o644) // it began as a temporary file, which only its owner can read
	}
	return err
}
