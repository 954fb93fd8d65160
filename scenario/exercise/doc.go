// Package exercise runs a scenario.
//
// A [Simulation] is the world, its behaviour and the umpire, stepped together. It reads no clock and does no I/O, and all that
// reaches it from outside is an [Input], so the same inputs at the same ticks always give the same state.
//
// An [Exercise] is the live loop round one: it keeps pace with the wall clock, talks DIS and HLA, records, and reloads scripts. Whoever
// controls it, from whatever goroutine, does so through [Exercise.Control]. [Resume] makes one that carries on from a recording,
// and [Replay] puts a recording on the network with no simulation at all.
package exercise
