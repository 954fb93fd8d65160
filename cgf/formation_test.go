package cgf_test

import (
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

func TestStationsOfALineFacingEastLieNorthAndSouth(t *testing.T) {
	tank := cgf.EntityInfo{Type: catalog.Default().Find("M1A2").ID}
	spec := cgf.UnitSpec{Entities: []cgf.EntityInfo{tank, tank, tank}, At: r2.Vec{X: 100}, Heading: 90 * geo.Degree, Formation: cgf.Line, Spacing: 30}
	for i, want := range []r2.Vec{{X: 100}, {X: 100, Y: -30}, {X: 100, Y: 30}} {
		if got := spec.Stations(catalog.Default())[i]; geo.Distance(got, want) > 1e-6 {
			t.Errorf("member %d is at %v, not %v", i, got, want)
		}
	}
}
