package elevation

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/format/internal/crs"
	"github.com/opfor/opfor/terrain/geo"
)

// GeoTIFF keys, and their values.
const (
	keyModel         = 1024
	keyRasterType    = 1025
	keyGeographic    = 2048
	keyDatum         = 2050
	keyProjected     = 3072
	keyProjection    = 3074
	keyMethod        = 3075
	keyLinearUnit    = 3076
	keyMeridian      = 3080
	keyLatitude      = 3081
	keyFalseEasting  = 3082
	keyFalseNorthing = 3083
	keyScale         = 3092
	keyVertical      = 4096
	keyVerticalUnit  = 4099

	modelProjected, modelGeographic = 1, 2
	pixelIsArea, pixelIsPoint       = 1, 2
	transverseMercator              = 1
	metre, foot, surveyFoot         = 9001, 9002, 9003
	aboveEllipsoid                  = 4979
	userDefined                     = 32767
)

type geoKeys map[int]float64

func (d directory) geoKeys() geoKeys {
	keys, doubles := geoKeys{}, d.numbers[tagGeoDoubles]
	entries := d.numbers[tagGeoKeys]
	for i := 4; i+4 <= len(entries); i += 4 {
		switch key, where, value := int(entries[i]), entries[i+1], entries[i+3]; {
		case where == 0:
			keys[key] = value
		case where == tagGeoDoubles && value >= 0 && value < float64(len(doubles)):
			keys[key] = doubles[int(value)]
		}
	}
	return keys
}

// code returns a key's EPSG code, or 0 if it has none.
func (k geoKeys) code(key int) int {
	if k[key] == userDefined {
		return 0
	}
	return int(k[key])
}

func (k geoKeys) crs() (geo.CRS, error) {
	datum := cmp.Or(k.code(keyGeographic), k.code(keyDatum))
	projected := k[keyModel] != modelGeographic && (k[keyModel] != 0 || k[keyProjected] != 0)
	switch {
	case projected && cmp.Or(k.code(keyLinearUnit), metre) != metre:
		return geo.CRS{}, crs.Foreign{Name: "a projection whose unit is not the metre"}
	case projected && k.code(keyProjected) != 0:
		return crs.FromEPSG(k.code(keyProjected))
	case datum == 0 && k[keyGeographic] == 0 && k[keyModel] != userDefined:
		return geo.CRS{}, crs.Missing{}
	case datum == 0:
		return geo.CRS{}, crs.Foreign{Name: "a coordinate system of its own"}
	}
	if c, err := crs.FromEPSG(datum); err != nil || !projected {
		return c, err
	}
	// Projections 16001 to 16160 are the zones, numbered as WGS84's 32601 to 32760 are.
	if code := k.code(keyProjection); code > 16000 && code <= 16160 {
		return crs.FromEPSG(code - 16000 + 32600)
	}
	c, ok := crs.Mercator{Meridian: k[keyMeridian], Latitude: k[keyLatitude], Scale: k[keyScale],
		Easting: k[keyFalseEasting], Northing: k[keyFalseNorthing]}.UTM()
	if !ok || k[keyMethod] != transverseMercator {
		return geo.CRS{}, crs.Foreign{Name: "a projection of its own"}
	}
	return c, nil
}

func (r *Raster) openGeoTIFF() error {
	return r.File.Browse(func(file *io.SectionReader) error {
		d, err := readDirectory(file)
		if err != nil {
			return err
		}
		if err := r.setSize(d.number(tagWidth, 0), d.number(tagHeight, 0)); err != nil {
			return err
		}
		// One byte a post could be heights, but among other files it is far more often shading or a mask.
		if d.number(tagPhotometric, 1) > 1 || d.number(tagBits, 1) <= 8 && r.File.Found {
			return ErrPicture
		}
		keys := d.geoKeys()
		if err := r.place(d, keys); err != nil {
			return err
		}
		pixels, err := r.newPixels(d, file.Size())
		if err != nil {
			return err
		}
		pixels.meaning = d.meaning(keys)
		r.read = func(patch Patch) error {
			return r.File.Browse(func(file *io.SectionReader) error { return pixels.read(file, patch) })
		}
		return nil
	})
}

// place sets the raster's coordinate system, origin and spacing.
func (r *Raster) place(d directory, keys geoKeys) error {
	var systemErr error
	r.CRS, systemErr = keys.crs()
	var corner r2.Vec // north-west
	scale, tie, matrix := d.numbers[tagPixelScale], d.numbers[tagTiePoints], d.numbers[tagTransform]
	switch {
	case len(scale) >= 2 && len(tie) >= 6 && scale[1] > 0:
		r.Step = r2.Vec{X: scale[0], Y: scale[1]}
		corner = r2.Vec{X: tie[3] - tie[0]*scale[0], Y: tie[4] + tie[1]*scale[1]}
	case len(matrix) == 16 && matrix[1] == 0 && matrix[4] == 0 && matrix[0] > 0 && matrix[5] < 0:
		r.Step, corner = r2.Vec{X: matrix[0], Y: -matrix[5]}, r2.Vec{X: matrix[3], Y: matrix[7]}
	case len(matrix) > 0 || len(tie) > 0:
		return r.convert(cmp.Or(systemErr, errors.New("its rows do not run from north to south along its grid lines")))
	default:
		if _, ok := r.File.Sibling(".tfw"); ok {
			return r.convert(cmp.Or(systemErr, errors.New("it is placed by a world file, which Opfor does not read")))
		}
		return fmt.Errorf("nothing in it says where on earth it lies, so %w", ErrPicture)
	}
	if keys[keyRasterType] != pixelIsPoint {
		corner = r2.Add(corner, r2.Vec{X: r.Step.X / 2, Y: -r.Step.Y / 2}) // an area's height is that of its middle
	}
	r.Origin = r2.Vec{X: corner.X, Y: corner.Y - float64(r.Rows-1)*r.Step.Y}
	if systemErr == nil && (keys[keyVertical] == aboveEllipsoid || keys[keyGeographic] == aboveEllipsoid) {
		return r.Advise(errors.New("its heights are above the ellipsoid, not sea level"), fmt.Sprintf("-t_srs EPSG:%d+5773", crs.EPSG(r.CRS)))
	}
	return r.assumeDegrees(systemErr)
}

// meaning turns stored values into metres.
type meaning struct{ noData, scale, offset float64 }

func (m meaning) height(stored float64) float32 {
	// The declared value is text, which seldom spells a float32 exactly.
	if float32(stored) == float32(m.noData) {
		return Void
	}
	return float32(stored*m.scale + m.offset)
}

func (d directory) meaning(keys geoKeys) meaning {
	number := func(text string, otherwise float64) float64 {
		if value, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
			return value
		}
		return otherwise
	}
	var metadata struct {
		Items []struct {
			Role   string `xml:"role,attr"`
			Sample int    `xml:"sample,attr"`
			Value  string `xml:",chardata"`
		} `xml:"Item"`
	}
	_ = xml.Unmarshal([]byte(d.texts[tagGDALMetadata]), &metadata) // most files have none
	band := map[string]string{}
	for _, item := range metadata.Items {
		if item.Sample == 0 {
			band[item.Role] = strings.ToLower(item.Value)
		}
	}
	unit := 1.0
	// 6360 and 8228 are NAVD88 in the two kinds of feet.
	switch name := band["unittype"]; {
	case keys[keyVerticalUnit] == surveyFoot || keys[keyVertical] == 6360 || name == "us survey foot":
		unit = 1200.0 / 3937
	case keys[keyVerticalUnit] == foot || keys[keyVertical] == 8228 || name == "ft" || name == "foot" || name == "feet":
		unit = 0.3048
	}
	return meaning{number(d.texts[tagGDALNoData], math.NaN()), number(band["scale"], 1) * unit, number(band["offset"], 0) * unit}
}
