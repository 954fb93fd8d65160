package exercise

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/scenario"
)

// scriptFile is a doctrine that came from a file.
type scriptFile struct {
	path     string
	script   behavior.Script // as last accepted
	reloaded bool

	read, seen stamp // of the file when it was last read, and last looked at
}

// stamp tells one saving of a file from the next.
type stamp struct {
	modified time.Time
	size     int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime(), info.Size()}
}

// scriptFiles lists a scenario's own doctrines. Their stamps are blank, so that a change since it was loaded is noticed too.
func scriptFiles(s *scenario.Scenario) (files []*scriptFile) {
	for _, d := range s.Doctrines {
		if path, ok := s.ScriptPath(d.Name); ok {
			files = append(files, &scriptFile{path: path, script: d.Script})
		}
	}
	return files
}

func readScript(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not an ordinary file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	// The compiler refuses what is too long.
	source, err := io.ReadAll(io.LimitReader(file, strict.MaxBytes+1))
	return string(source), err
}

// Reload puts a script's file in force from the next tick, in place of the doctrine of the same name, or else as a new one. It
// returns that name. Units keep their states and memory. If the script is faulty, the old one stays.
func (c Control) Reload(file string) (name string, err error) {
	// The console calls this, and must be no way to read other files.
	if !strings.EqualFold(filepath.Ext(file), ".lua") {
		return "", fmt.Errorf("%s is not a script, whose name ends in .lua", file)
	}
	name, _, err = doctrineFor(c.e.sim.scenario, file)
	if err != nil {
		return "", err
	}
	return name, c.e.adopt(name, file)
}

// doctrineFor returns the name of the doctrine that a file would replace: the one at that path, or else the only one whose file
// has the same name. If there is none, it returns a name for a new one.
func doctrineFor(s *scenario.Scenario, file string) (name string, known bool, err error) {
	stem := func(name string) string { return strings.TrimSuffix(strings.ToLower(path.Base(name)), ".lua") }
	file = path.Clean(filepath.ToSlash(file))
	var alike []string
	for _, d := range s.Doctrines {
		if file == d.Name || strings.HasSuffix(file, "/"+d.Name) && strings.Contains(d.Name, "/") {
			return d.Name, true, nil
		} else if stem(d.Name) == stem(file) {
			alike = append(alike, d.Name)
		}
	}
	// The scenario's own script comes before the library's of the same name.
	if own := slices.DeleteFunc(slices.Clone(alike), func(name string) bool { return !strings.Contains(name, ".") }); len(own) > 0 {
		alike = own
	}
	switch len(alike) {
	case 0:
		return path.Base(file), false, nil
	case 1:
		return alike[0], true, nil
	}
	return "", false, fmt.Errorf("%s could replace %s; give it a path that ends like one of those", file, strings.Join(alike, " or "))
}

// adopt makes a file the source of a doctrine.
func (e *Exercise) adopt(name, path string) error {
	f := &scriptFile{path: path, script: behavior.Script{Name: name, File: filepath.ToSlash(path)}}
	if _, err := e.reload(f); err != nil {
		return err
	}
	e.scripts = append(slices.DeleteFunc(e.scripts, func(old *scriptFile) bool { return old.script.Name == name }), f)
	return nil
}

// reload reads a file, and submits it if it has changed and works.
func (e *Exercise) reload(f *scriptFile) (changed bool, err error) {
	script := f.script
	f.read = stampOf(f.path)
	if script.Source, err = readScript(f.path); err != nil || script.Source == f.script.Source && script.Source != "" {
		return false, err
	}
	if err := (Control{e}).Try(reloading(script)); err != nil {
		return false, err
	}
	f.script, f.reloaded = script, true
	return true, nil
}

func reloading(script behavior.Script) Input {
	return Input{Behavior: []behavior.Input{{Kind: behavior.Reload, Script: script}}, Note: "reloaded " + script.Name}
}

// reloadChanged takes a file once it has been the same at two looks, lest it be caught half saved.
func (e *Exercise) reloadChanged() {
	for _, f := range e.scripts {
		before := f.seen
		if f.seen = stampOf(f.path); f.seen != before || f.seen == f.read || f.seen == (stamp{}) {
			continue
		}
		if changed, err := e.reload(f); err != nil {
			e.notifyf("%v\n%s was not reloaded; the old script stays in force", err, f.path)
		} else if changed {
			e.notifyf("reloaded %s", f.path)
		}
	}
}

// reloadAgain keeps the scripts as they are now through a reset, which puts back those of the time.
func (e *Exercise) reloadAgain() {
	for _, f := range e.scripts {
		if f.reloaded {
			e.pending = append(e.pending, reloading(f.script))
		}
	}
}
