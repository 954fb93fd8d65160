package terrain_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

func TestStoredGroundPlaysTheSame(t *testing.T) {
	ground := build(t, terrain.Source{
		Origin: origin,
		Grids: []terrain.Grid{
			sampled(origin, utm32, 30, 50, func(p r2.Vec) float64 { return rough(p) - 300 }),
			sampled(origin, geo.CRS{}, 1.0/1200, 80, func(p r2.Vec) float64 { return math.Round(rough(p)*4) / 4 }),
		},
		Features: append(clutter(),
			terrain.Feature{Kind: terrain.KindPlace, Name: "Tröbersdorf", Geometry: orb.MultiPoint(line(0, 0, 50, 50))},
			terrain.Feature{Kind: terrain.KindLake, Geometry: orb.MultiPolygon{{rectangle(0, 0, 90, 90), rectangle(9, 9, 30, 30)}, {}}},
			terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Track, Bridge: true, Width: 11, Geometry: line(0, 0, 90, 90)},
			terrain.Feature{Name: "no geometry"}),
	})
	data, err := ground.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	back, err := terrain.Unmarshal(data)
	if err != nil {
		t.Fatal(err)
	}
	if back.Bounds() != ground.Bounds() || !reflect.DeepEqual(back.Source().Grids, ground.Source().Grids) || !reflect.DeepEqual(back.Shapes(), ground.Shapes()) {
		t.Error("the ground changed")
	}

	flipped := append([]byte(nil), data...)
	flipped[len(data)/2] ^= 1
	for want, bad := range map[string][]byte{
		"not stored ground": []byte("II*"), "format 9": []byte("OPFORGROUND\x09"), "is damaged": data[:len(data)-9], "damaged": flipped,
	} {
		if _, err := terrain.Unmarshal(bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v does not say %q", err, want)
		}
	}
}
