// Package sandbox runs Lua that nobody has vetted, repeatably and within bounds.
//
// A script has no files, programs, sockets, clock, coroutines or metatables. Each call has a budget of instructions, which
// library functions draw on in proportion to their work, so that it bounds memory as well as time. Nothing that a script can
// observe depends on addresses or on the order of Go's maps.
//
// gopher-lua has no hooks for most of this, so Compile rewrites the syntax tree: assignments to tables and upvalues, joins of
// text and tables of unknown size go through guards. The rewriting also cures the interpreter's faults with multiple assignment
// and with generic for.
package sandbox
