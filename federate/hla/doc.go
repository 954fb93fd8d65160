// Package hla makes Opfor a federate of an HLA federation that uses the RPR FOM 2.0.
//
// A [Federate] is a wire of a federate.Link, which decides what is to be said and makes use of what is heard. The federate
// keeps the latest word on each of our objects, and a goroutine of its own takes that to the RTI. So an RTI that is slow or
// gone never holds up the exercise, a request for values is answered from what is kept, and joining again is only a matter of
// saying it all afresh.
package hla
