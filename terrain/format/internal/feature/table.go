package feature

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/opfor/opfor/terrain/format/internal/input"
)

// table reads a shapefile's attributes from its .dbf, one record for each shape. A nil table has no attributes for any.
type table struct {
	file    input.File
	stream  io.Closer
	records *bufio.Reader
	text    *encoding.Decoder
	columns []column
	record  []byte
}

type column struct {
	name       string
	start, end int
}

func openTable(shp input.File) (*table, error) {
	file, ok := shp.Sibling(".dbf")
	if !ok {
		return nil, nil
	}
	text, err := codePage(shp)
	if err != nil {
		return nil, err
	}
	stream, err := file.Open()
	if err != nil {
		return nil, file.Blame(err)
	}
	t := &table{file: file, stream: stream, records: bufio.NewReader(stream), text: text.NewDecoder()}
	if err := t.readHeader(); err != nil {
		t.close()
		return nil, file.Blame(err)
	}
	return t, nil
}

// codePage returns the encoding that the .cpg file names, by name or by Windows' number.
func codePage(shp input.File) (encoding.Encoding, error) {
	cpg, ok := shp.Sibling(".cpg")
	if !ok {
		return charmap.Windows1252, nil
	}
	name, err := cpg.ReadAll(input.File.OpenText)
	if err != nil {
		return nil, cpg.Blame(err)
	}
	for _, prefix := range []string{"", "cp", "iso"} {
		if text, err := htmlindex.Get(prefix + strings.TrimPrefix(strings.TrimSpace(string(name)), "ANSI ")); err == nil {
			return text, nil
		}
	}
	return nil, cpg.Blame(errors.New("it names no encoding that Opfor knows, such as UTF-8 or 1252; correct it, or remove it"))
}

func (t *table) readHeader() error {
	const entrySize, endOfColumns = 32, '\r'
	errDamaged := errors.New("its header is damaged; copy the file again")
	header := make([]byte, entrySize)
	if _, err := io.ReadFull(t.records, header); err != nil {
		return err
	}
	headerSize, recordSize := int(le.Uint16(header[8:])), int(le.Uint16(header[10:]))
	if headerSize < entrySize {
		return errDamaged
	}
	entries := make([]byte, headerSize-entrySize)
	if _, err := io.ReadFull(t.records, entries); err != nil {
		return err
	}
	used := 1 // a record starts with its deletion mark
	for ; len(entries) >= entrySize && entries[0] != endOfColumns; entries = entries[entrySize:] {
		name, _, _ := bytes.Cut(entries[:11], []byte{0})
		t.columns = append(t.columns, column{strings.ToLower(string(name)), used, used + int(entries[16])})
		used += int(entries[16])
	}
	if used > recordSize {
		return errDamaged
	}
	t.record = make([]byte, recordSize)
	return nil
}

func (t *table) next() (attributes tags, deleted bool, err error) {
	attributes = tags{}
	if t == nil {
		return attributes, false, nil
	}
	if _, err := io.ReadFull(t.records, t.record); err != nil {
		return nil, false, t.file.Blame(err)
	}
	for _, c := range t.columns {
		// Stars fill a number that has no value.
		if value := bytes.Trim(t.record[c.start:c.end], " \x00*"); len(value) > 0 {
			if attributes[c.name], err = t.text.String(string(value)); err != nil {
				return nil, false, t.file.Blame(err)
			}
		}
	}
	return attributes, t.record[0] == '*', nil
}

func (t *table) close() {
	if t != nil {
		t.stream.Close()
	}
}
