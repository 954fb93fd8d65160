package behavior

import (
	"slices"
	"sync"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/scripts"
)

// drills compiles the Lua that doctrines share, once. It is embedded and tested, so any fault in it is a panic.
var drills = sync.OnceValue(func() *sandbox.Chunk {
	lint := linter{script: Script{File: "drills.lua"}}
	chunk, err := newShell(sandbox.Options{}, doctrineAPI).Compile(lint.script.File, scripts.Drills, lint.inspect)
	if err == nil {
		err = slices.Concat(chunk.Faults, lint.faults).Err()
	}
	if err != nil {
		panic(err)
	}
	return chunk
})

// newDoctrineShell returns a sandbox with all that doctrine can call.
func newDoctrineShell(options sandbox.Options) *Shell {
	s := newShell(options, doctrineAPI)
	results, _, err := s.Load(drills())
	if err != nil {
		panic(err)
	}
	s.Define("drills", results[0])
	return s
}
