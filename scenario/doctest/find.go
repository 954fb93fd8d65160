package doctest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/scripts"
)

// suffix ends the name of every file of tests.
const suffix = "_test.lua"

// File is a script of tests.
type File struct {
	Path   string // for messages; the scripts and scenarios that it names are beside it
	Target string // what Find would take to find it again
	Source string
}

// Library returns the tests of the library's doctrines.
func Library() (files []File) {
	names, _ := fs.Glob(scripts.Tests, "*"+suffix) // fails only for a malformed pattern
	for _, name := range names {
		source, _ := fs.ReadFile(scripts.Tests, name) // it is embedded, and has just been listed
		files = append(files, File{Path: name, Target: strings.TrimSuffix(name, suffix), Source: string(source)})
	}
	return files
}

// Find returns the tests that a target stands for: all those under a folder, which may be none; a file of tests; those beside
// a doctrine's file; or those of a doctrine in the library.
func Find(target string) ([]File, error) {
	info, err := os.Stat(target)
	switch {
	case err == nil && info.IsDir():
		return findUnder(target)
	case err != nil && filepath.Base(target) == target && filepath.Ext(target) == "":
		return findInLibrary(target)
	case err != nil:
		return nil, err
	case !strings.EqualFold(filepath.Ext(target), ".lua"):
		return nil, fmt.Errorf("%s is not a Lua file; give a folder, a file named NAME%s or the name of a library doctrine", target, suffix)
	}
	// A doctrine stands for its tests. Any other script is taken to hold tests, whatever its name.
	beside := strings.TrimSuffix(target, filepath.Ext(target)) + suffix
	if _, err := os.Stat(beside); err == nil {
		target = beside
	}
	file, err := read(target)
	if err != nil {
		return nil, err
	}
	if _, err := behavior.Compile(behavior.Script{Name: target, File: target, Source: file.Source}); err == nil {
		return nil, fmt.Errorf("%s is a doctrine; its tests go in %s", target, beside)
	}
	return []File{file}, nil
}

func findInLibrary(name string) ([]File, error) {
	for _, file := range Library() {
		if strings.EqualFold(file.Target, name) {
			return []File{file}, nil
		}
	}
	_, err := behavior.Builtin(name)
	return nil, fmt.Errorf("there is no folder %s, and the library has %w", name, err)
}

func findUnder(folder string) (files []File, err error) {
	// The separator makes the walk enter a folder that is itself a link.
	root := folder + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != root && strings.HasPrefix(filepath.Base(path), "."); {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case err != nil || hidden || entry.IsDir() || !strings.HasSuffix(strings.ToLower(path), suffix):
			return err
		}
		file, err := read(path)
		files = append(files, file)
		return err
	})
	return files, err
}

func read(path string) (File, error) {
	source, err := os.ReadFile(path)
	return File{Path: path, Target: path, Source: string(source)}, err
}
