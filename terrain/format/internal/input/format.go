package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
)

// Format is a kind of terrain file, by the name that users know.
type Format string

// The formats that Opfor reads.
const (
	GeoTIFF   Format = "GeoTIFF"
	DTED      Format = "DTED"
	SRTM      Format = "SRTM"
	EsriASCII Format = "Esri ASCII"
	OSMPBF    Format = "OSM PBF"
	OSMXML    Format = "OSM XML"
	GeoJSON   Format = "GeoJSON"
	Shapefile Format = "shapefile"

	zipArchive Format = "zip"
	webPage    Format = "HTML"
)

// IsElevation tells heights from features.
func (f Format) IsElevation() bool { return f == GeoTIFF || f == DTED || f == SRTM || f == EsriASCII }

var byExtension = map[string]Format{
	".tif": GeoTIFF, ".tiff": GeoTIFF, ".dt0": DTED, ".dt1": DTED, ".dt2": DTED, ".hgt": SRTM, ".asc": EsriASCII,
	".pbf": OSMPBF, ".osm": OSMXML, ".geojson": GeoJSON, ".geojsonl": GeoJSON, ".shp": Shapefile, ".zip": zipArchive,
}

// Signatures are matched against a file's start with every byte that is not ASCII turned to "?". SRTM has none.
var signatures = []struct {
	format Format
	start  *regexp.Regexp
}{
	{GeoTIFF, regexp.MustCompile(`^(II[*+]\x00|MM\x00[*+])`)},
	{DTED, regexp.MustCompile(`^(UHL|VOL|HDR)1`)},
	{EsriASCII, regexp.MustCompile(`^\s*(?i:ncols|nrows)\s`)},
	{OSMPBF, regexp.MustCompile(`^\x00\x00(?s:..)\n\tOSMHeader`)},
	{OSMXML, regexp.MustCompile(`^\s*(<[?!][^>]*>\s*)*<osm[\s>]`)},
	{GeoJSON, regexp.MustCompile(`^\s*\{(?s:.*)"(Feature|FeatureCollection|features|coordinates)"`)},
	{Shapefile, regexp.MustCompile(`^\x00\x00\x27\x0a\x00{20}`)},
	{zipArchive, regexp.MustCompile(`^PK\x03\x04`)},
	{webPage, regexp.MustCompile(`^\s*(?i:<!doctype html|<html)`)},
}

var errUnknown = errors.New("not a terrain file: Opfor reads GeoTIFF, DTED, SRTM .hgt and Esri ASCII for heights, " +
	"and OSM, GeoJSON and shapefiles for features")

func (f File) extension() string { return strings.ToLower(path.Ext(f.Name())) }

// identify sets the format from the contents, and refuses a file whose name promises something else.
func (f *File) identify() error {
	head, err := f.head()
	if err == nil && bytes.HasPrefix(head, []byte("\x1f\x8b\x08")) {
		f.gzipped = true
		head, err = f.head()
	}
	if err != nil {
		return err
	}
	named := byExtension[f.extension()]
	f.Format = recognize(head)
	switch {
	case len(head) == 0 && (named != "" || !f.Found):
		return errors.New("the file is empty; copy or download it again")
	case f.Format == "" && (named == SRTM || named == GeoJSON):
		f.Format = named // its reader can say more
	case named == "" && (f.Format == "" || f.Format == webPage):
		return errUnknown
	case f.Format == webPage:
		return fmt.Errorf("it is named as %s but holds a web page, as a failed download does; download it again", named)
	case f.Format == "":
		return fmt.Errorf("it is not the %s file that its name says: it does not start as one", named)
	case named != "" && named != f.Format:
		return fmt.Errorf("it is named as %s but holds %s; rename it", named, f.Format)
	}
	return nil
}

func (f File) head() ([]byte, error) {
	r, err := f.OpenText()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(io.LimitReader(r, 2048))
}

func recognize(head []byte) Format {
	for i, b := range head {
		if b > 127 {
			head[i] = '?'
		}
	}
	for _, signature := range signatures {
		if signature.start.Match(head) {
			return signature.format
		}
	}
	return ""
}
