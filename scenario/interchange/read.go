package interchange

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/opfor/opfor/cgf/problem"
)

// The limits of a file.
const (
	maxBytes    = 64 << 20
	maxElements = 2_000_000 // of XML
	maxNesting  = 100       // of XML elements
	maxUnits    = 100_000   // units and items, or graphics
	maxLevels   = 25        // of command; a scenario's own limit of nesting allows little more
)

// Extensions are those of the files that Read usually meets.
var Extensions = []string{".xml", ".msdl", ".json", ".geojson", ".kml", ".kmz", ".csv", ".tsv", ".txt"}

// Read reads a file, whose content tells its format. Where units move with time, it takes them as they are at a moment, or for
// the zero time at the file's start.
func Read(file string, moment time.Time) (*Source, error) {
	s := &Source{Report: Report{Guessed: []string{}, Dropped: []string{}}}
	data, err := readText(file)
	if err == nil {
		err = s.parse(data, moment)
	}
	if err == nil && max(len(s.units), len(s.graphics)) > maxUnits {
		err = errTooMany
	}
	if err == nil {
		err = s.organise()
	}
	if err != nil {
		return nil, inFile(file, err)
	}
	s.name = cmp.Or(tidy(s.name), strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
	return s, nil
}

var errTooMany = fmt.Errorf("it has more than the limit of %d units or graphics", maxUnits)

func inFile(file string, err error) error {
	p, ok := errors.AsType[problem.Problem](err)
	if !ok {
		p.Message = err.Error()
	}
	p.File = file
	return p
}

// readText returns a file without its byte-order mark, or the KML within a KMZ.
func readText(file string) ([]byte, error) {
	if info, err := os.Stat(file); err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	folder := os.DirFS(filepath.Dir(file))
	name := filepath.Base(file)
	if archive, err := zip.OpenReader(file); err == nil {
		defer archive.Close()
		names, _ := fs.Glob(archive, "*.[kK][mM][lL]") // the pattern is sound
		if len(names) == 0 {
			return nil, errors.New("it is an archive with no KML in it; if it is a spreadsheet, save it as CSV UTF-8")
		}
		folder, name = archive, names[0]
	}
	f, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxBytes>>20)
	}
	return data, err
}

func (s *Source) parse(data []byte, moment time.Time) error {
	switch start := bytes.TrimSpace(data); {
	case len(start) == 0:
		return errors.New("the file is empty")
	case start[0] == '<':
		return s.parseXML(data)
	case !utf8.Valid(data):
		return errNotUTF8
	case start[0] == '{':
		return s.parseJSON(data, moment)
	}
	return s.readCSV(data)
}

var errNotUTF8 = errors.New("this is not UTF-8 text; save the file as UTF-8, which a spreadsheet calls CSV UTF-8")

func (s *Source) parseXML(data []byte) error {
	root, err := readXML(data)
	if err != nil {
		return err
	}
	switch c2sim := root.find("C2SIMInitializationBody"); {
	case root.is("MilitaryScenario"):
		s.readMSDL(root)
	case root.is("kml"):
		s.readKML(root)
	case root.is("C2SIMInitializationBody"):
		s.readC2SIM(root)
	case c2sim != nil:
		s.readC2SIM(c2sim)
	default:
		return fmt.Errorf("<%s> is not MSDL, a C2SIM initialisation or KML", root.XMLName.Local)
	}
	return nil
}

func (s *Source) parseJSON(data []byte, moment time.Time) error {
	var head struct{ Type string }
	if err := decodeJSON(data, &head); err != nil {
		return err
	}
	switch kind := problem.Fold(head.Type); {
	case kind == "orbatmapper":
		return s.readMapper(data, moment)
	case strings.HasPrefix(kind, "feature") || kind == "geometrycollection" || geometryKinds[strings.TrimPrefix(kind, "multi")] != "":
		return s.readGeoJSON(data)
	}
	return fmt.Errorf("its type is %q; JSON must be from ORBAT Mapper, or GeoJSON", head.Type)
}

func decodeJSON(data []byte, target any) error {
	err := json.Unmarshal(data, target)
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return problem.Problem{Line: lineAt(syntax.Offset), Message: "bad JSON: " + syntax.Error()}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return problem.Problem{Line: lineAt(wrong.Offset), Message: fmt.Sprintf("%s cannot be a JSON %s", wrong.Field, wrong.Value)}
	}
	return err
}

// loose is a JSON value that should be text, and that tools also write as a number.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(l))
	}
	if data[0] == '-' || data[0] >= '0' && data[0] <= '9' {
		*l = loose(data)
	}
	return nil
}

func (s *Source) setStart(text string) {
	var err error
	if s.start, err = time.Parse(time.RFC3339, text); err != nil && text != "" {
		s.dropf("the start time %q is not a date and time with a zone", text)
	}
}
