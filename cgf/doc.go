// Package cgf is the world: entities in units that move, sense, report and fight.
//
// A World is a pure function of its Setup and of the commands given to Step. It does no I/O, reads no clock, and knows no
// protocol or script. Commands go in; a Frame and events come out. Doctrine reads a unit's beliefs through a View.
//
// Runs repeat with any number of workers, because
//   - a random draw is keyed by seed, tick, actor and purpose, not by the order of calls;
//   - in the parallel phase a unit writes only to itself and its members, sees others only as they were when the tick began,
//     and leaves all else in an outbox, which is emptied in the order of unit IDs;
//   - the tick on which a route arrives depends on the queue, not on how long the search took.
//
// All that lasts from one tick to the next is in the plain-data type state, which Snapshot copies. docs/models.md gives the
// formulas.
package cgf
