package doctest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/scripts"
)

// WriteStarter puts a scenario, a doctrine, its test and the annotations for an editor in a folder, and returns their paths.
// It never overwrites: if any of them is there already, or one cannot be written, it leaves none.
func WriteStarter(folder string) (written []string, err error) {
	texts := map[string]string{
		".luarc.json":              scripts.EditorSettings,
		"annotations/doctrine.lua": behavior.DoctrineAnnotations(),
		"annotations/drills.lua":   scripts.Drills,
		"annotations/test.lua":     behavior.Annotations(API()),
	}
	names, _ := fs.Glob(scripts.Starter, "*") // fails only for a malformed pattern
	for _, name := range names {
		text, _ := fs.ReadFile(scripts.Starter, name) // it is embedded, and has just been listed
		texts[name] = string(text)
	}

	names = slices.Sorted(maps.Keys(texts))
	taken := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err != nil
	})
	if len(taken) > 0 {
		return nil, fmt.Errorf("%s already has %s, so nothing was written; give another folder", folder, strings.Join(taken, ", "))
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		if err := create(path, texts[name]); err != nil {
			for _, path := range written {
				err = errors.Join(err, os.Remove(path))
			}
			return nil, err
		}
		written = append(written, path)
	}
	return written, nil
}

// create writes a file that must not exist, whole or not at all.
func create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
