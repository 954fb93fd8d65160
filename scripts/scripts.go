// Package scripts embeds the Lua doctrine library and the example scenarios.
package scripts

import (
	"embed"
	"io/fs"
)

//go:embed doctrine examples
var files embed.FS

var (
	// Doctrines holds the library, as NAME.lua.
	Doctrines = folder("doctrine")
	// Examples holds the example scenarios, as NAME.yaml.
	Examples = folder("examples")
)

func folder(name string) fs.FS {
	sub, _ := fs.Sub(files, name) // fails only for a malformed name
	return sub
}
