// Package output saves files that are meant to be handed on.
package output

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Save writes a file whole or not at all, making its folder if need be.
func Save(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	_, err := os.Stat(path)
	isNew := err != nil
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if isNew {
		return os.Chmod(path, 0o644) // it began as a temporary file, which only its owner can read
	}
	return nil
}
