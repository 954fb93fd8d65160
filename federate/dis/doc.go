// Package dis joins a world to a DIS exercise over UDP.
//
// A [Link] sends the frames and events that it is handed, and turns what it hears into commands. A [Capture] writes the same PDUs
// to a pcap file, and [Packets] reads such files back. What to send and what to believe is decided in package federate.
package dis
