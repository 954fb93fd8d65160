// Package terrain is the ground that an exercise is played on: its heights, what covers it, who can see whom across it,
// and who can drive where.
//
// A [Source] is the ground as plain data, from files (package format) or from a seed (package generate). [New] builds a
// [Terrain] from it. A Terrain is immutable and safe for concurrent use. Its queries are safe anywhere, even far off the
// map, and only Viewshed allocates.
//
// Positions are metres on the terrain's [geo.Map]: X east, Y north and Z above sea level. docs/ground.md gives the
// formulas and limits.
package terrain
