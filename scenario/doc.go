// Package scenario turns a scenario file into something that can be run, or into a list of everything wrong with it.
//
// Loading goes in stages. The text is decoded into a Document. Its positions fix the map. The order of battle is written out
// from its templates, numbered, named and placed. Doctrines, plans, triggers and objectives are tied to the units and graphics
// that they name. Only then, with the play area known, is the terrain loaded, and each unit checked against the ground. A stage
// goes on past a mistake and keeps quiet about its consequences, so that one pass reports each mistake once.
//
// The resulting Scenario never changes, and many runs can share it. Each takes its own Setup.
package scenario
