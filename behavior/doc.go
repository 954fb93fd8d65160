// Package behavior decides what units do. It runs doctrine, which is a state machine declared in Lua, and plans, which are
// steps in a scenario and become state machines too.
//
// Compile and ReadPlan check what people wrote, and need no world. A Runtime then thinks between the steps of a cgf.World: it
// takes the events of one step, and gives the commands for the next, with events of its own that say why. Doctrine sees the
// world only through cgf.View, which holds what its unit believes.
//
// Nothing lives in Lua between calls. Each unit has a mind of plain data, so a Snapshot is a copy of the minds, and a runtime
// restored from one goes on exactly as the original does.
//
// The Lua API is described once, as a list of Class values. The bindings, the reference page and the annotations for editors
// all come from that list, and a Shell lets the console add classes of its own.
package behavior
