package fom

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/opfor/opfor/cgf/problem"
)

// The limits of one module. The whole RPR FOM is 1 MB, with 30,000 elements.
const (
	MaxSize     = 16 << 20 // bytes
	maxElements = 500_000
	maxDepth    = 64
)

// element is a piece of XML that remembers its line. Its methods take nil for an element that is absent.
type element struct {
	name     xml.Name
	line     int
	attrs    []xml.Attr
	content  []byte
	children []*element
}

func readTree(file string, data []byte) (*element, error) {
	d := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	d.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil // its byte order mark has had it converted
		}
		return charset.NewReaderLabel(label, r)
	}
	open := []*element{{}}
	for count := 0; ; {
		token, err := d.Token()
		line, _ := d.InputPos()
		if errors.Is(err, io.EOF) && len(open[0].children) > 0 {
			return open[0].children[0], nil
		}
		if errors.Is(err, io.EOF) {
			return nil, problem.Problem{File: file, Message: "this is not XML; give a FOM module in the format of IEEE 1516-2010 or 1516-2025"}
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = errors.New(syntax.Msg)
		}
		if err != nil {
			return nil, problem.Problem{File: file, Line: line, Message: "bad XML: " + err.Error()}
		}
		parent := open[len(open)-1]
		switch t := token.(type) {
		case xml.StartElement:
			if count++; count > maxElements || len(open) > maxDepth {
				return nil, problem.Problem{File: file, Line: line, Message: fmt.Sprintf("a module may have at most %d elements, nested %d deep", maxElements, maxDepth)}
			}
			e := &element{name: t.Name, line: line, attrs: t.Attr}
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(parent.children) == 0 {
				parent.content = append(parent.content, t...)
			}
		}
	}
}

// all returns the children that have a name, or every child for "".
func (e *element) all(name string) (found []*element) {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		if name == "" || child.name.Local == name {
			found = append(found, child)
		}
	}
	return found
}

func (e *element) child(name string) *element {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		if child.name.Local == name {
			return child
		}
	}
	return nil
}

func (e *element) value() string {
	if e == nil {
		return ""
	}
	return string(bytes.TrimSpace(e.content))
}

func (e *element) text(child string) string { return e.child(child).value() }

// texts returns the values of the children that have a name, but for those that say there is none.
func (e *element) texts(name string) (values []string) {
	for _, child := range e.all(name) {
		if v := child.value(); v != "" && v != "NA" {
			values = append(values, v)
		}
	}
	return values
}

func (e *element) attr(name string) string {
	for _, a := range e.attrs {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}
