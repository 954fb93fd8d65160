// Package rti is Opfor's built-in run-time infrastructure: a server of the HLA 4 Federate Protocol.
//
// One lock guards all federations, and nothing waits on the network while it is held: what is bound
// for a federate joins its session's queue, and a federate whose queue outgrows a limit is resigned.
// A federation's state is plain data that refers to things by handle, with exported fields, so that
// a federation save is one encoding of it.
package rti
