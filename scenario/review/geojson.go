package review

import (
	"slices"

	"github.com/opfor/opfor/terrain/geo"
)

// writeGeoJSON writes a feature a line, so that nothing need be held.
func (x *exporter) writeGeoJSON() {
	x.write(`{"type":"FeatureCollection","features":[`)
	separator := "\n"
	begin := func(fixes []fix) {
		x.write(separator, `{"type":"Feature","geometry":`)
		x.writeGeometry(fixes)
		x.write(`,"properties":{`)
		separator = ",\n"
	}
	var row []string
	if x.What == Events {
		for e := range x.events() {
			begin(x.places(e))
			row = x.eventRow(row, e)
			x.writeMembers(eventColumns, row)
			x.write(`,"time":"`, x.timestamp(x.file.Time(e.Tick)), `"}}`)
		}
	} else {
		for t := range x.trails() {
			first, last := t.fixes[0], t.fixes[len(t.fixes)-1]
			if !slices.ContainsFunc(t.fixes, func(f fix) bool { return f.LatLon != first.LatLon }) {
				begin(t.fixes[:1])
			} else {
				begin(t.fixes)
			}
			row = x.appendMember(row[:0], t.entity)
			x.writeMembers(memberColumns, row)
			x.write(`,"begin":"`, x.timestamp(first.time), `","end":"`, x.timestamp(last.time), `","seconds":`)
			x.writeArray(t.fixes, func(f fix) { x.write(decimal(f.time.Seconds(), 6)) })
			x.write("}}")
		}
	}
	x.write("\n]}\n")
}

func (x *exporter) writeGeometry(fixes []fix) {
	// GeoJSON's heights are above the ellipsoid.
	position := func(f fix) {
		x.write("[", degrees(f.Lon), ",", degrees(f.Lat), ",", decimal(f.height+geo.Geoid(f.LatLon), 1), "]")
	}
	switch len(fixes) {
	case 0:
		x.write("null")
		return
	case 1:
		x.write(`{"type":"Point","coordinates":`)
		position(fixes[0])
	default:
		x.write(`{"type":"LineString","coordinates":`)
		x.writeArray(fixes, position)
	}
	x.write("}")
}

func (x *exporter) writeArray(fixes []fix, item func(fix)) {
	separator := "["
	for _, f := range fixes {
		x.write(separator)
		item(f)
		separator = ","
	}
	x.write("]")
}
