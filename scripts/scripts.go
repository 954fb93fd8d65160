// Package scripts embeds the Lua doctrine library and the example scenarios.
package scripts

import (
	"embed"
	"io/fs"
)

//go:embed doctrine examples tests
var files embed.FS

var (
	// Doctrines holds the library, as NAME.lua.
	Doctrines = folder("doctrine")
	// Tests holds the library's tests, as NAME_test.lua.
	Tests = folder("tests")
	// Examples holds the example scenarios, as NAME.yaml.
	Examples = folder("examples")
)

// Drills is the Lua that the library's doctrines share, and that any doctrine has as the global drills.
//
//go:embed drills.lua
var Drills string

func folder(name string) fs.FS {
	sub, _ := fs.Sub(files, name) // fails only for a malformed name
	return sub
}
