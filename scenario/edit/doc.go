// Package edit is a scenario while someone is working on it.
//
// A Document holds the YAML as it was typed, and changes it by operations such as AddUnit, Move and Rename, each of which is
// one step of undo. It may hold mistakes. Check turns it into a Picture through the scenario loader: all that can be drawn,
// with each problem tied to its culprit.
//
// Things in a scenario go by their tree.Path. A template's subordinate has one too, and gains an entry when it is first edited.
//
// A Document belongs to one goroutine. A Picture never changes, and may be read from any.
package edit
