package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/format/save"
)

// ErrRecording is the answer to a Save over a recording, or under the name of one.
var ErrRecording = errors.New("a recording")

// Save streams a result into a file, whole or not at all, and never over a recording.
func Save(path string, write func(io.Writer) error) error {
	// Looking into a pipe would wait for ever.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if r, err := recording.Open(path); err == nil {
			r.Close()
			return fmt.Errorf("%s is %w, and is never overwritten", path, ErrRecording)
		}
	}
	if strings.EqualFold(filepath.Ext(path), ".opfor") {
		return fmt.Errorf("%s would be taken for %w", path, ErrRecording)
	}
	err := save.Stream(path, write)
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted, so %s was not written", path)
	}
	return err
}
