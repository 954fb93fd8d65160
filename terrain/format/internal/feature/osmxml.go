package feature

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/paulmach/orb"

	"github.com/opfor/opfor/terrain/format/internal/input"
)

// osmXML gathers one element of an OpenStreetMap XML file at a time.
type osmXML struct {
	osmVisitor
	current node // only the ID, for a way
	deleted bool // by an editor, which keeps it in the file
	tags    tags
	nodes   []int64
	members []member
	err     error
}

func scanXML(r io.Reader, v osmVisitor) error {
	x := osmXML{osmVisitor: v, tags: tags{}}
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it has been decoded already
	for x.err == nil {
		token, err := decoder.RawToken()
		var syntax *xml.SyntaxError
		switch {
		case errors.As(err, &syntax) && syntax.Msg == "unexpected EOF":
			return input.ErrCutShort
		case errors.As(err, &syntax):
			x.err = errors.New(syntax.Msg)
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			x.start(token.Name.Local, token.Attr)
		case xml.EndElement:
			if token.Name.Local == "osm" {
				return nil
			}
			x.end(token.Name.Local)
		}
	}
	line, _ := decoder.InputPos()
	return input.LineError{Line: line, Err: x.err}
}

type attributes []xml.Attr

func (a attributes) text(name string) string {
	for _, attribute := range a {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (x *osmXML) id(a attributes, name string) int64 {
	id, err := strconv.ParseInt(a.text(name), 10, 64)
	if err != nil {
		x.err = fmt.Errorf("%s=%.30q is not a whole number", name, a.text(name))
	}
	return id
}

func (x *osmXML) position(a attributes, id int64, prefix string) node {
	units := func(name string) int32 {
		degrees, err := strconv.ParseFloat(a.text(name), 64)
		if err != nil || !(math.Abs(degrees) <= 180) {
			x.err = fmt.Errorf("%s=%.30q is not in degrees", name, a.text(name))
		}
		return int32(math.Round(degrees * osmUnits))
	}
	return node{id, units(prefix + "lon"), units(prefix + "lat")}
}

func (x *osmXML) start(name string, a attributes) {
	switch name {
	case "bounds":
		if x.bounds != nil && x.current.id == 0 { // later ones are single ways'
			x.bounds(orb.Bound{Min: x.position(a, 0, "min").point(), Max: x.position(a, 0, "max").point()})
		}
	case "node", "way", "relation":
		clear(x.tags)
		x.nodes, x.members = x.nodes[:0], x.members[:0]
		x.current, x.deleted = node{id: x.id(a, "id")}, a.text("action") == "delete" || a.text("visible") == "false"
		if name == "node" && !x.deleted {
			x.current = x.position(a, x.current.id, "")
		}
	case "tag":
		x.tags[a.text("k")] = a.text("v")
	case "nd":
		if a.text("ref") == "" {
			return // a member's outline, which Overpass can add
		}
		id := x.id(a, "ref")
		x.nodes = append(x.nodes, id)
		// Overpass can give a way's positions in place of its nodes.
		if a.text("lat") != "" && x.node != nil {
			if n := x.position(a, id, ""); x.err == nil {
				x.err = x.node(n, nil)
			}
		}
	case "member":
		if a.text("type") == "way" {
			x.members = append(x.members, member{x.id(a, "ref"), a.text("role") == "inner"})
		}
	}
}

func (x *osmXML) end(name string) {
	switch {
	case x.deleted:
	case name == "node" && x.node != nil:
		x.err = x.node(x.current, x.tags)
	case name == "way" && x.way != nil:
		x.way(x.current.id, x.nodes, x.tags)
	case name == "relation" && x.relation != nil:
		x.relation(x.members, x.tags)
	}
}
