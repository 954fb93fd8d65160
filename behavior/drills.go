package behavior

import (
	"slices"
	"sync"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/scripts"
)

// DrillsFile is what explanations and errors call the drills.
const DrillsFile = "drills.lua"

// Drills is the Lua that doctrines share, compiled. Nil stands for this release's; a recording brings its own.
type Drills struct{ chunk *sandbox.Chunk }

// CompileDrills checks a version of the drills. Its error is a problem.List.
func CompileDrills(source string) (*Drills, error) {
	lint := linter{script: Script{File: DrillsFile}}
	shell := newShell(sandbox.Options{}, doctrineAPI)
	chunk, err := shell.Compile(DrillsFile, source, lint.inspect)
	if err != nil {
		return nil, err
	}
	problems := slices.Concat(chunk.Faults, lint.faults)
	if results, _, err := shell.Load(chunk); err != nil {
		problems.Include(err, DrillsFile, 0)
	} else if len(results) == 0 {
		problems.Addf(DrillsFile, 1, "the script must return its drills")
	}
	return &Drills{chunk}, problems.Err()
}

// builtInDrills is embedded and tested, so any fault in it is a panic.
var builtInDrills = sync.OnceValue(func() *Drills {
	d, err := CompileDrills(scripts.Drills)
	if err != nil {
		panic(err)
	}
	return d
})

// newShell returns a sandbox with all that doctrine can call.
func (drills *Drills) newShell(options sandbox.Options) *Shell {
	if drills == nil {
		drills = builtInDrills()
	}
	s := newShell(options, doctrineAPI)
	results, _, err := s.Load(drills.chunk)
	if err != nil {
		panic(err) // it loaded when it was compiled
	}
	s.Define("drills", results[0])
	return s
}
