// Package recording keeps an exercise in one SQLite file, and reads it back.
//
// A [Writer] takes each tick's frame and events from the live loop, and encodes and stores them beside it. A [Reader] offers
// the file's attempts. An [Attempt] is one unbroken history from time zero: after a reset it includes what went before the
// fork. Its frames come from a [Player].
//
// Reading depends on nothing but the file: not on the scenario's texts, not on checkpoints, and not on the numbering of this
// build's enumerations. docs/recording.md gives the format, which every later release must read.
package recording
