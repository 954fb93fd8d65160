package elevation

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/format/internal/crs"
)

// A DTED file is three headers (UHL, DSI and ACC), and then one record for each column, from south to north.
const (
	dtedLabel      = 80
	dtedHeaders    = dtedLabel + 648 + 2700
	dtedDatum      = dtedLabel + 144
	dtedRecordHead = 8
	dtedChecksum   = 4
	dtedSentinel   = 0xAA
)

// uhl captures the origin's degrees, minutes, seconds and hemisphere, longitude first; the spacings, in tenths of a second; and the size.
var uhl = regexp.MustCompile(`^UHL1(\d{3})(\d\d)(\d\d)([EW])(\d{3})(\d\d)(\d\d)([NS])(\d{4})(\d{4})(?s:.{19})(\d{4})(\d{4})`)

func (r *Raster) openDTED() error {
	file, err := r.File.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	header, err := readDTEDHeaders(file)
	if err != nil {
		return err
	}
	m := uhl.FindStringSubmatch(header)
	if m == nil {
		return errors.New("its DTED header is damaged")
	}
	angle := func(m []string) float64 { return signed(m[0], m[3]) + signed(m[1], m[3])/60 + signed(m[2], m[3])/3600 }
	number := func(digits string) float64 {
		n, _ := strconv.Atoi(digits)
		return float64(n)
	}
	r.Origin = r2.Vec{X: angle(m[1:5]), Y: angle(m[5:9])}
	r.Step = r2.Vec{X: number(m[9]) / 36000, Y: number(m[10]) / 36000}
	if err := r.setSize(number(m[11]), number(m[12])); err != nil {
		return err
	}
	if strings.HasPrefix(header[dtedDatum:], "WGS72") {
		return r.convert(crs.Foreign{Name: "WGS72"})
	}
	r.read = r.readDTED
	return r.needBytes(dtedHeaders + int64(r.Cols*(dtedRecordHead+2*r.Rows+dtedChecksum)))
}

func readDTEDHeaders(file io.Reader) (string, error) {
	header := make([]byte, dtedHeaders)
	// Files that came from tape start with labels.
	for range 3 {
		if _, err := io.ReadFull(file, header[:dtedLabel]); err != nil {
			return "", err
		}
		if string(header[:3]) == "UHL" {
			break
		}
	}
	_, err := io.ReadFull(file, header[dtedLabel:])
	return string(header), err
}

func (r *Raster) readDTED(patch Patch) error {
	file, err := r.File.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := readDTEDHeaders(file); err != nil {
		return err
	}
	record := make([]byte, dtedRecordHead+2*r.Rows+dtedChecksum)
	body := record[:len(record)-dtedChecksum]
	for x := range r.Cols {
		if _, err := io.ReadFull(file, record); err != nil {
			return err
		}
		if x < patch.Min.X || x >= patch.Max.X {
			continue
		}
		var sum uint32
		for _, b := range body {
			sum += uint32(b)
		}
		if record[0] != dtedSentinel || sum != binary.BigEndian.Uint32(record[len(body):]) {
			return fmt.Errorf("column %d fails its checksum, so the file is damaged; copy it again", x)
		}
		for y := patch.Min.Y; y < patch.Max.Y; y++ {
			patch.Row(y)[x-patch.Min.X] = dtedHeight(binary.BigEndian.Uint16(body[dtedRecordHead+2*y:]))
		}
	}
	_, err = io.Copy(io.Discard, file) // an archive's checksum is tested at the end
	return err
}

// dtedHeight decodes sign and magnitude, unlike SRTM's two's complement.
func dtedHeight(stored uint16) float32 {
	const sign, void = 0x8000, 0xFFFF
	switch {
	case stored == void:
		return Void
	case stored > sign-deepest:
		return float32(int16(stored)) // some producers wrote two's complement after all
	case stored >= sign:
		return -float32(stored - sign)
	}
	return float32(stored)
}
