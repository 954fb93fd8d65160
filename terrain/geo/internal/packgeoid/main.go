// Command packgeoid packs PROJ's egm96_15.gtx, from Debian's proj-data, for embedding:
//
//	packgeoid IN.gtx OUT.zst
//
// Each post is rounded to centimetres. Its rise from the post to its south, less the same rise one post to the west, is written
// as a varint, in the file's own order, and the whole is compressed with zstd.
package main

import (
	"encoding/binary"
	"log"
	"math"
	"os"

	"github.com/klauspost/compress/zstd"
)

const headerSize, cols, rows = 40, 1440, 721

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: packgeoid IN.gtx OUT.zst")
	}
	gtx, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if len(gtx) != headerSize+4*cols*rows {
		log.Fatalf("%s is not a 15′ grid of the whole earth", os.Args[1])
	}
	post := func(col, row int) int64 {
		if col < 0 || row < 0 {
			return 0
		}
		metres := math.Float32frombits(binary.BigEndian.Uint32(gtx[headerSize+4*(row*cols+col):]))
		return int64(math.Round(float64(metres) * 100))
	}
	var changes []byte
	for row := range rows {
		for col := range cols {
			changes = binary.AppendVarint(changes, post(col, row)-post(col, row-1)-post(col-1, row)+post(col-1, row-1))
		}
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[2], encoder.EncodeAll(changes, nil), 0o644); err != nil {
		log.Fatal(err)
	}
}
