// Package fom reads and merges HLA object models, in the formats of IEEE 1516.2-2010 and 1516.2-2025, and has the standard's
// encodings.
//
// [Parse] and [Read] give a [Module], which is one file. [Merge] lays modules over the standard one, which every federation has,
// and gives a [Model]. An [Encoder] and a [Decoder] write and read values whose layout the caller knows; [Model.Decode] reads any
// value by its data type.
package fom
