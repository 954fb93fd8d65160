// Package pdu encodes and decodes the protocol data units of IEEE 1278.1 (DIS), versions 5, 6 and 7.
//
// [Split] cuts a datagram into PDUs, [Raw.Header] says what each is, and each type's Decode fills a value that the caller owns,
// reusing its memory. Append does the reverse. Decoding is safe on any bytes, and refuses numbers that are not finite.
package pdu
