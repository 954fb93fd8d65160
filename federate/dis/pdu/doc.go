// Package pdu encodes and decodes the protocol data units of IEEE 1278.1 (DIS), versions 5, 6 and 7.
//
// [Split] cuts a datagram into PDUs, [Raw.Header] says what each is, and [Decode] fills a value of its type, which [New] makes.
// [Append] does the reverse. The three busiest types also have methods of those names, which reuse memory and allocate nothing.
// Decoding is safe on any bytes, and refuses numbers that are not finite.
package pdu
