package review

import (
	"encoding/xml"
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

// kmlColours are by force, as KML writes them: opacity, blue, green, red.
var kmlColours = [...]string{cgf.Other: "ff00d7ff", cgf.Friendly: "ffe08020", cgf.Opposing: "ff3030e0", cgf.Neutral: "ff50b030"}

func (x *exporter) writeKML() {
	x.write(xml.Header, `<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2"><Document>`)
	x.writeElement("name", x.file.Name)
	for force, colour := range kmlColours {
		x.write("\n", `<Style id="`, cgf.Force(force).String(), `"><IconStyle><color>`, colour, `</color><scale>0.7</scale></IconStyle>`,
			`<LabelStyle><scale>0.7</scale></LabelStyle><LineStyle><color>`, colour, `</color><width>2</width></LineStyle></Style>`)
	}
	var row []string
	if x.What == Events {
		for e := range x.events() {
			x.write("\n<Placemark>")
			x.writeElement("name", e.Kind.String())
			x.write("<TimeStamp><when>", x.timestamp(x.file.Time(e.Tick)), "</when></TimeStamp>")
			row = x.eventRow(row, e)
			x.writeData(x.sideOf(e), eventColumns, row)
			x.writeShape(x.places(e))
			x.write("</Placemark>")
		}
	} else {
		for t := range x.trails() {
			m := x.member(t.entity)
			x.write("\n<Placemark>")
			x.writeElement("name", m.Name)
			row = x.appendMember(row[:0], t.entity)
			x.writeData(m.side, memberColumns, row)
			x.writeTrack(t.fixes, x.file.Equipment(m.Type).Domain() == catalog.Air)
			x.write("</Placemark>")
		}
	}
	x.write("\n</Document></kml>\n")
}

func (x *exporter) writeElement(name, text string) {
	x.write("<", name, ">")
	_ = xml.EscapeText(x.out, []byte(harmless.Replace(text))) // Flush has the first error
	x.write("</", name, ">")
}

// harmless swaps angle brackets for look-alikes, because viewers read a placemark's text as HTML once it is unescaped.
var harmless = strings.NewReplacer("<", "‹", ">", "›")

func (x *exporter) writeData(side int, columns []column, row []string) {
	force := cgf.Other
	if side >= 0 {
		force = x.sides[side].Force
	}
	x.write("<styleUrl>#", force.String(), "</styleUrl><ExtendedData>")
	for i, c := range columns {
		if row[i] != "" {
			x.write(`<Data name="`, c.name, `">`)
			x.writeElement("value", row[i])
			x.write("</Data>")
		}
	}
	x.write("</ExtendedData>")
}

func (x *exporter) writeShape(fixes []fix) {
	if len(fixes) == 0 {
		return
	}
	shape := [...]string{"Point", "LineString"}[len(fixes)-1]
	x.write("<", shape, "><coordinates>")
	for _, f := range fixes {
		x.write(degrees(f.Lon), ",", degrees(f.Lat), ",", decimal(f.height, 1), " ")
	}
	x.write("</coordinates></", shape, ">")
}

// writeTrack leaves what does not fly clamped to the viewer's own ground, which differs a little from ours.
func (x *exporter) writeTrack(fixes []fix, flies bool) {
	x.write("<gx:Track>")
	if flies {
		x.write("<altitudeMode>absolute</altitudeMode>")
	}
	for _, f := range fixes {
		x.write("<when>", x.timestamp(f.time), "</when>")
	}
	for _, f := range fixes {
		x.write("<gx:coord>", degrees(f.Lon), " ", degrees(f.Lat), " ", decimal(f.height, 1), "</gx:coord>")
	}
	x.write("</gx:Track>")
}
