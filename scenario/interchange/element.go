package interchange

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/terrain/geo"
)

// element is a piece of XML, known by its name in any namespace and letter case. Its methods take nil for one that is absent.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []*element `xml:",any"`
}

// bounded passes tokens on until a limit is passed.
type bounded struct {
	source       *xml.Decoder
	depth, count int
}

func (b *bounded) Token() (xml.Token, error) {
	token, err := b.source.Token()
	switch token.(type) {
	case xml.StartElement:
		if b.depth, b.count = b.depth+1, b.count+1; b.depth > maxNesting || b.count > maxElements {
			return nil, fmt.Errorf("past the limit of %d elements, nested %d deep", maxElements, maxNesting)
		}
	case xml.EndElement:
		b.depth--
	}
	return token, err
}

func readXML(data []byte) (*element, error) {
	source := xml.NewDecoder(bytes.NewReader(data))
	source.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.EqualFold(label, "utf-16") {
			return r, nil // readText has converted it
		}
		return charset.NewReaderLabel(label, r)
	}
	root := new(element)
	err := xml.NewTokenDecoder(&bounded{source: source}).Decode(root)
	if err == nil {
		return root, nil
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New(syntax.Msg)
	}
	line, _ := source.InputPos()
	return nil, problem.Problem{Line: line, Message: "bad XML: " + err.Error()}
}

func (e *element) is(name string) bool { return e != nil && strings.EqualFold(e.XMLName.Local, name) }

func (e *element) children() []*element {
	if e == nil {
		return nil
	}
	return e.Children
}

// child follows names down, one level each.
func (e *element) child(names ...string) *element {
	if len(names) == 0 {
		return e
	}
	for _, child := range e.children() {
		if child.is(names[0]) {
			return child.child(names[1:]...)
		}
	}
	return nil
}

// find returns the first element of a name, at any depth.
func (e *element) find(name string) *element {
	for _, child := range e.children() {
		if child.is(name) {
			return child
		}
		if found := child.find(name); found != nil {
			return found
		}
	}
	return nil
}

// all returns the outermost elements of a name, at any depth.
func (e *element) all(name string) (found []*element) {
	for _, child := range e.children() {
		if child.is(name) {
			found = append(found, child)
		} else {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

func (e *element) value() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(e.Text)
}

// text returns the value of the first element of a name, at any depth.
func (e *element) text(name string) string { return e.find(name).value() }

// need returns the values of some children, or says which is missing and what stands in its place.
func (e *element) need(names ...string) (values []string, err error) {
	for _, name := range names {
		value := e.child(name).value()
		if value != "" {
			values = append(values, value)
			continue
		}
		for _, child := range e.children() {
			if meant, _ := problem.Closest(child.XMLName.Local, names); meant == name && !child.is(name) {
				return nil, fmt.Errorf("it has <%s> where <%s> is needed", child.XMLName.Local, name)
			}
		}
		return nil, fmt.Errorf("it has no <%s>", name)
	}
	return values, nil
}

func (e *element) numbers(names ...string) ([]float64, error) {
	values, err := e.need(names...)
	numbers := make([]float64, len(names))
	for i, value := range values {
		if numbers[i], err = strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64); err != nil {
			return numbers, fmt.Errorf("<%s> is %q, which is not a number", names[i], value)
		}
	}
	return numbers, err
}

// position reads a location of MSDL or C2SIM.
func (e *element) position() (geo.LatLon, error) {
	for _, name := range []string{"GDC", "GeodeticCoordinate"} {
		if form := e.find(name); form != nil {
			n, err := form.numbers("Latitude", "Longitude")
			return geo.LatLon{Lat: n[0], Lon: n[1]}, err
		}
	}
	if form := e.find("GCC"); form != nil {
		const deepest, highest = -12e3, 100e3 // metres
		n, err := form.numbers("X", "Y", "Z")
		at, height := geo.FromECEF(r3.Vec{X: n[0], Y: n[1], Z: n[2]})
		if near := height > deepest && height < highest; err == nil && !near {
			err = errors.New("its geocentric coordinates are not near the surface of the earth")
		}
		return at, err
	}
	if form := e.find("MGRS"); form != nil {
		v, err := form.need("MGRSGridZone", "MGRSGridSquare", "MGRSEasting", "MGRSNorthing")
		if err != nil {
			return geo.LatLon{}, err
		}
		// The schema has them as integers, so leading zeros may be missing.
		digits, _ := strconv.Atoi(form.text("MGRSPrecision"))
		digits = max(min(digits, 5), len(v[2]), len(v[3]))
		return geo.Parse(fmt.Sprintf("%s%s %0*s %0*s", v[0], v[1], digits, v[2], digits, v[3]))
	}
	if form := e.find("UTM"); form != nil {
		v, err := form.need("UTMGridZone", "UTMEasting", "UTMNorthing")
		if err != nil {
			return geo.LatLon{}, err
		}
		return geo.Parse(strings.Join(v, " "))
	}
	return geo.LatLon{}, errors.New("it is not geodetic, geocentric, MGRS or UTM")
}

// positions reads the locations of a graphic.
func positions(locations []*element) (points []geo.LatLon, err error) {
	for _, location := range locations {
		at, err := location.position()
		if err != nil {
			return nil, err
		}
		points = append(points, at)
	}
	return points, nil
}

// locate gives a unit the position in a location, if there is one.
func (s *Source) locate(u *unit, location *element) {
	if len(location.children()) > 0 {
		at, err := location.position()
		s.setPosition(u, at, err)
		u.height, _ = strconv.ParseFloat(cmp.Or(location.text("ElevationAGL"), location.text("AltitudeAGL")), 64) // most leave it blank
	}
}

// strangers reports the children of an element that are none of those known, such as misspelt ones.
func (s *Source) strangers(subject string, e *element, known ...string) {
next:
	for _, child := range e.children() {
		for _, name := range known {
			if child.is(name) {
				continue next
			}
		}
		s.dropf("%s: <%s> is not read%s", subject, child.XMLName.Local, problem.Suggest(child.XMLName.Local, known))
	}
}
