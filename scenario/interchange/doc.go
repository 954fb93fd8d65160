// Package interchange carries orders of battle and overlays between scenarios and other tools.
//
// Read turns a file of any format into a Source: sides, a sound hierarchy of units, and graphics. Source.Into chooses the
// equipment, and writes it all into a scenario, in place of what an earlier import wrote. Whatever is guessed or dropped on the
// way is in the Report. An Export goes the other way, as MSDL.
package interchange
