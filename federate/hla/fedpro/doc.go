// Package fedpro speaks the HLA 4 Federate Protocol (IEEE 1516.1-2025) over TCP or TLS.
//
// A [Client] is a federate's connection to an RTI. Its methods are the standard's services, and are
// safe for concurrent use. Those that take a context wait for the RTI's answer, and return its
// refusal as an [*Exception]. Those that take none are pipelined: they copy their arguments and
// return at once, unless thousands of calls are already unanswered, and a refusal arrives later as
// a [Refused] callback. All calls reach the RTI in the order in which they were made.
// Callbacks queue up until [Client.Poll] or [Client.Next] takes them.
//
// A [Session] is the layer below, which the built-in RTI shares: numbered frames that outlive a
// broken connection.
package fedpro
