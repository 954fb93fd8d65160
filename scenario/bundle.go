package scenario

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf/strict"
)

// Bundle is every text that a scenario was made from, the library's doctrines and the built-in catalogue included. With the
// terrain as played, it rebuilds the scenario with no other file. A key is one of the sections below and then a name.
type Bundle map[string]string

// The sections of a bundle.
const (
	scenarioSection = "scenario:" // the scenario itself, by its file's name
	fileSection     = "file:"     // its scripts and catalogues, by their paths as it gives them
	librarySection  = "library:"  // doctrines, by name
	builtInSection  = "catalog:"  // the built-in catalogue's files
	drillsKey       = "shared:" + behavior.DrillsFile
)

// Text returns the text that an event's source or a message calls by a name.
func (b Bundle) Text(file string) (string, bool) {
	if text, ok := b.builtIn(file); ok {
		return text, true
	}
	text, ok := b[fileSection+path.Clean(file)]
	if !ok {
		text, ok = b[scenarioSection+file]
	}
	return text, ok
}

func (b Bundle) builtIn(file string) (text string, ok bool) {
	key := librarySection + strings.TrimSuffix(file, ".lua")
	if file == behavior.DrillsFile {
		key = drillsKey
	}
	text, ok = b[key]
	return text, ok
}

// cite returns what to call a script of the scenario's own, so that it is not taken for the library's of the same name.
func (b Bundle) cite(file string) string {
	if _, taken := b.builtIn(file); taken {
		return "./" + file
	}
	return file
}

// names lists a section in order.
func (b Bundle) names(section string) []string {
	var names []string
	for _, key := range slices.Sorted(maps.Keys(b)) {
		if name, ok := strings.CutPrefix(key, section); ok {
			names = append(names, name)
		}
	}
	return names
}

func (b Bundle) read(name string) (string, error) {
	text, ok := b[fileSection+name]
	if !ok {
		return "", fmt.Errorf("the recording does not hold %s", name)
	}
	return text, nil
}

// cleanPath gives a path in a scenario one spelling, whichever system it was typed on.
func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// OnDisk returns the place of a file that a scenario in a folder names.
func OnDisk(folder, name string) string {
	if name = filepath.FromSlash(cleanPath(name)); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

// readText reads a file that people typed. It stops just past the limit of size, which its parser then reports.
func readText(name string) (string, error) {
	info, err := os.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not an ordinary file", name)
	}
	file, err := os.Open(name)
	if failure := new(fs.PathError); errors.As(err, &failure) {
		return "", fmt.Errorf("cannot open %s: %w", name, failure.Err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, strict.MaxBytes+1))
	return string(text), err
}
