package behavior

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scripts"
)

// Script is a doctrine's text.
type Script struct {
	Name   string // what assignments call it: a library name, or a path that ends in .lua
	File   string // what messages call it
	Source string
}

// Doctrine is a checked script. It never changes, and any number of runtimes may share it.
type Doctrine struct {
	Script
	Summary      string  // the comment that opens the script
	Params       []Param // in the order written
	States       []string
	NeedsWeapons bool
	Uses         []Use
	// Warnings are mistakes that need not stop a run: states that nothing leads to, and code that will be a script error if
	// it is reached, such as a misspelt method. `opfor check` reports them as problems.
	Warnings problem.List

	chunk    *sandbox.Chunk
	faults   problem.List // the warnings that would be errors
	signals  []string     // that it sends
	machines []*machine   // for their descriptions; a runtime loads its own
}

// Use is a script's mention of another doctrine.
type Use struct {
	Name string
	Line int
}

// Compile checks a script. Its error is a problem.List.
func Compile(script Script) (*Doctrine, error) { return builtInDrills().Compile(script) }

// Compile checks a script that is to have these drills.
func (drills *Drills) Compile(script Script) (*Doctrine, error) {
	shell := drills.newShell(sandbox.Options{})
	lint := linter{script: script}
	chunk, err := shell.Compile(script.File, script.Source, lint.inspect)
	if err != nil {
		return nil, err
	}
	machines, declared := shell.declare(script, chunk, lint.signals)
	if len(machines) > 0 {
		lint.checkParams(machines)
	}
	faults := slices.Concat(chunk.Faults, lint.faults)
	if len(declared.problems) > 0 {
		return nil, slices.Concat(declared.problems, faults).Err()
	}
	d := &Doctrine{
		Script: script, Summary: summary(script.Source), Params: machines[0].params, NeedsWeapons: machines[0].armed,
		Uses: slices.Concat(declared.uses, lint.uses), chunk: chunk, faults: faults, signals: lint.signals, machines: machines,
	}
	d.Warnings.Include(slices.Concat(faults, declared.warnings).Err(), script.File, 0)
	for _, s := range machines[0].states {
		d.States = append(d.States, s.name)
	}
	return d, nil
}

// summary returns the first paragraph of the comment that opens a script.
func summary(source string) string {
	var words []string
	for line := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "--")
		if comment = strings.TrimLeft(comment, "-"); !ok || comment == "" || comment[0] == '@' || comment[0] == '[' {
			break
		}
		words = append(words, strings.Fields(comment)...)
	}
	return strings.Join(words, " ")
}

// Mermaid draws the doctrine as a Mermaid state diagram.
func (d *Doctrine) Mermaid() string { return d.machines[0].mermaid() }

// ReadParams checks a unit's parameters, which may be nil, and returns them as a table. What is missing is reported at the line
// given. Its error is a problem.List.
func (d *Doctrine) ReadParams(file string, line int, params *yaml.Node, names Names) (Value, error) {
	r := reading{file: file, names: names}
	return r.arguments(d.Name, d.Params, "", line, params), r.problems.Err()
}

// Override returns parameters with one of them set from text.
func (d *Doctrine) Override(params Value, name, text string, names Names) (Value, error) {
	i, err := signature(d.Params).index(name)
	if err != nil {
		return params, fmt.Errorf("%s: %w", d.Name, err)
	}
	v, err := d.Params[i].accept(TextValue(text), names)
	if err != nil {
		return params, fmt.Errorf("%s: %w", d.Name, err)
	}
	return params.With(d.Params[i].Name, v), nil
}

// Goals returns the places among the parameters that the unit must be able to reach.
func (d *Doctrine) Goals(params Value) []Goal { return signature(d.Params).goals(params) }

// library holds a function for each embedded doctrine, which compiles it once.
var library = map[string]func() (*Doctrine, error){}

func init() {
	files, _ := fs.Glob(scripts.Doctrines, "*.lua") // fails only for a malformed pattern
	for _, file := range files {
		name := strings.TrimSuffix(file, ".lua")
		library[name] = sync.OnceValues(func() (*Doctrine, error) {
			source, err := fs.ReadFile(scripts.Doctrines, file)
			if err != nil {
				return nil, err
			}
			return Compile(Script{Name: name, File: file, Source: string(source)})
		})
	}
}

// Builtin returns a doctrine of the library.
func Builtin(name string) (*Doctrine, error) {
	if compiled := library[name]; compiled != nil {
		return compiled()
	}
	return nil, unknown("doctrine", name, slices.Sorted(maps.Keys(library)))
}

// Library returns the doctrines of the library, in order of name.
func Library() []*Doctrine {
	var doctrines []*Doctrine
	for _, name := range slices.Sorted(maps.Keys(library)) {
		d, err := Builtin(name)
		if err != nil {
			panic(err) // the scripts are embedded, and tested
		}
		doctrines = append(doctrines, d)
	}
	return doctrines
}
