// Package rpr is the Real-time Platform Reference FOM 2.0 as Opfor speaks it: which classes it uses, and how what the package
// federate says is encoded as their attributes and parameters. It knows classes and members by name, and nothing of an RTI.
package rpr
