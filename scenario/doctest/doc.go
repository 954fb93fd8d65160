// Package doctest runs tests of doctrine that are written in Lua.
//
// A test describes a small situation, which becomes a scenario like any other. That is played over many seeds, on all cores,
// and each play leaves a history. The test then asks about the histories, and says what it expects of the answers. Unlike
// doctrine, a test sees the truth.
package doctest
