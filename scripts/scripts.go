// Package scripts embeds the Lua doctrine library and the example scenarios.
package scripts

import (
	"embed"
	"io/fs"
)

//go:embed doctrine examples starter tests
var files embed.FS

var (
	// Doctrines holds the library, as NAME.lua.
	Doctrines = folder("doctrine")
	// Tests holds the library's tests, as NAME_test.lua.
	Tests = folder("tests")
	// Starter holds a scenario, a doctrine and its test, for a user to begin with.
	Starter = folder("starter")
	// Examples holds the example scenarios, as NAME.yaml.
	Examples = folder("examples")
)

// Demo is the name of the example that runs when none is named.
const Demo = "company-attack"

// Drills is the Lua that the library's doctrines share, and that any doctrine has as the global drills.
//
//go:embed drills.lua
var Drills string

// EditorSettings is a .luarc.json that points the Lua language server at a folder named annotations.
//
//go:embed .luarc.json
var EditorSettings string

func folder(name string) fs.FS {
	sub, _ := fs.Sub(files, name) // fails only for a malformed name
	return sub
}
