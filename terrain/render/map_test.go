package render_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/render"
)

var origin = geo.LatLon{Lat: 50, Lon: 9}

// points turns pairs of map coordinates into longitude and latitude.
func points(xy ...float64) (line []orb.Point) {
	for i := 0; i < len(xy); i += 2 {
		p := geo.NewMap(origin).Unproject(r2.Vec{X: xy[i], Y: xy[i+1]})
		line = append(line, orb.Point{p.Lon, p.Lat})
	}
	return line
}

func ring(west, south, east, north float64) orb.Ring {
	return points(west, south, east, south, east, north, west, north, west, south)
}

// ground has data for 1.5 km each way from the origin, in a play area that is wider to the east.
func ground(t *testing.T, height func(x, y float64) float64, features ...terrain.Feature) *terrain.Terrain {
	t.Helper()
	crs := geo.CRS{Zone: 32}
	grid := terrain.Grid{CRS: crs, Origin: r2.Sub(crs.Project(origin), r2.Vec{X: 1500, Y: 1500}), Step: r2.Vec{X: 30, Y: 30}, Cols: 101, Rows: 101}
	for i := range 101 * 101 {
		grid.Heights = append(grid.Heights, float32(height(float64(i%101*30-1500), float64(i/101*30-1500))))
	}
	g, err := terrain.New(terrain.Source{Origin: origin, Bounds: r2.NewBox(-1400, -1400, 2000, 1400), Grids: []terrain.Grid{grid}, Features: features})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func plain(_, _ float64) float64 { return 100 }

func colourAt(picture *image.RGBA, v render.View, x, y float64) color.RGBA {
	x, y = v.Pixel(r2.Vec{X: x, Y: y})
	return picture.RGBAAt(int(x), int(y))
}

// hue names a colour as a map reader would.
func hue(c color.RGBA) string {
	r, g, b := int(c.R), int(c.G), int(c.B)
	switch {
	case r+g+b < 330:
		return "dark"
	case b > r+40:
		return "blue"
	case g > r+20 && g > b+30:
		return "green"
	case r > b+100:
		return "yellow"
	case max(r, g, b)-min(r, g, b) < 10:
		return "grey"
	}
	return "pale"
}

func TestFeaturesAreDrawnInPlaceAtEveryZoom(t *testing.T) {
	g := ground(t, plain,
		terrain.Feature{Kind: terrain.KindLake, Geometry: orb.Polygon{ring(-1000, 200, -200, 1000), ring(-700, 500, -500, 700)}},
		terrain.Feature{Kind: terrain.KindWood, Geometry: ring(200, 200, 1000, 1000)},
		terrain.Feature{Kind: terrain.KindWood, Geometry: orb.Ring(points(500, 500, 500, 1200, 1200, 1200, 1200, 500, 500, 500))},
		terrain.Feature{Kind: terrain.KindBuilding, Geometry: ring(300, -700, 340, -660)},
		terrain.Feature{Kind: terrain.KindRiver, Width: 30, Geometry: orb.LineString(points(-9e4, -300, 0, -300, 9e4, -300))},
		terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Main, Width: 20, Geometry: orb.LineString(points(0, -1400, 0, 1400))})
	for _, c := range []struct {
		what, want string
		x, y       float64
	}{
		{"lake", "blue", -300, 300}, {"island", "pale", -600, 600}, {"wood", "green", 300, 300}, {"overlap of woods", "green", 700, 700},
		{"building", "dark", 320, -680}, {"river", "blue", 800, -300}, {"road over river", "yellow", 0, -300},
		{"field", "pale", -800, -800}, {"ground outside the play area", "grey", -1460, 0}, {"play area without data", "grey", 1800, 0},
	} {
		for _, reach := range []float64{10, 250, 2000} {
			v := render.Fit(r2.NewBox(c.x-reach, c.y-reach, c.x+reach, c.y+reach), 401)
			if got := colourAt(render.Map(g, v), v, c.x, c.y); hue(got) != c.want || got.A != 255 {
				t.Errorf("%s in a view of %g m is %v, want %s", c.what, 2*reach, got, c.want)
			}
		}
	}
}

func TestHillIsLitFromTheNorthWestAndRinged(t *testing.T) {
	const slope = 0.1
	g := ground(t, func(x, y float64) float64 { return 305 - slope*math.Hypot(x, y) })
	v := render.Fit(r2.NewBox(-1000, -1000, 1000, 1000), 600)
	picture := render.Map(g, v)
	between := 560 / math.Sqrt2 // at 249 m, which no usual interval divides
	if lit, shaded := colourAt(picture, v, -between, between), colourAt(picture, v, between, -between); lit.G < shaded.G+20 {
		t.Errorf("the north-west side is %v and the south-east %v", lit, shaded)
	}
	for _, c := range [][2]float64{{0, 1}, {1, 0}, {-1, 0}} {
		on := min(colourAt(picture, v, 549*c[0], 549*c[1]).B, colourAt(picture, v, 551*c[0], 551*c[1]).B)
		if off := colourAt(picture, v, 560*c[0], 560*c[1]).B; on > off-30 {
			t.Errorf("toward %v, the 250 m contour has blue %d and the ground beside it %d", c, on, off)
		}
	}
}

func TestPlaceIsNamed(t *testing.T) {
	v := render.Fit(r2.NewBox(-500, -500, 500, 500), 200)
	draw := func(name string) []byte {
		return render.Map(ground(t, plain, terrain.Feature{Kind: terrain.KindPlace, Name: name, Geometry: points(0, 0)[0]}), v).Pix
	}
	if named := draw("Großweiglareuth"); bytes.Equal(named, draw("")) || !bytes.Equal(named, draw("Großweiglareuth")) {
		t.Error("the name should be drawn, and the same way each time")
	}
}

func TestOddViewsAreDrawn(t *testing.T) {
	g := ground(t, plain, terrain.Feature{Kind: terrain.KindLake, Geometry: ring(-1000, -1000, 1000, 1000)})
	for _, v := range []render.View{
		{}, {Width: 10, Height: 10}, render.Fit(r2.Box{}, 1), render.Fit(r2.NewBox(0, 0, 1e6, 1), 300), render.Fit(r2.NewBox(3e6, 3e6, 4e6, 4e6), 50),
		{Bounds: r2.NewBox(0, 0, 1, 1), Width: 200, Height: 200}, {Bounds: r2.NewBox(0, 0, 100, 1e7), Width: 200, Height: 20},
	} {
		if got := render.Map(g, v).Rect.Size(); got != image.Pt(v.Width, v.Height) {
			t.Errorf("%+v gave %v", v, got)
		}
	}
}

func TestFitMakesSquarePixelsNorthUp(t *testing.T) {
	v := render.Fit(r2.NewBox(1000, 2000, 5000, 3000), 800)
	if x, y := v.Pixel(r2.Vec{X: 2000, Y: 3000}); v.Width != 800 || v.Height != 200 || x != 200 || y != 0 {
		t.Errorf("%+v puts the point at %g, %g", v, x, y)
	}
	if got := v.Position(800, 200); got != (r2.Vec{X: 5000, Y: 2000}) {
		t.Errorf("the bottom right corner is %v", got)
	}
}

func TestStrokeInksItsWidthOnce(t *testing.T) {
	v := render.Fit(r2.NewBox(0, 0, 100, 100), 100)
	picture := image.NewRGBA(image.Rect(0, 0, 100, 100))
	render.Stroke(picture, v, 4, color.NRGBA{R: 255, A: 128}, geo.Line{{X: -1e9, Y: 50}, {X: 1e9, Y: 50}}, geo.Line{{X: 30, Y: 100}, {X: 30}}, nil)
	for _, c := range []struct {
		x, y int
		want uint8
	}{{80, 47, 0}, {80, 48, 128}, {80, 51, 128}, {80, 52, 0}, {30, 50, 128}} {
		if got := picture.RGBAAt(c.x, c.y).R; got != c.want {
			t.Errorf("pixel %d, %d has red %d, want %d", c.x, c.y, got, c.want)
		}
	}
}

func BenchmarkMap(b *testing.B) {
	source, err := generate.Country(generate.Options{Center: origin, Size: 100e3, Seed: 3})
	if err != nil {
		b.Fatal(err)
	}
	g, err := terrain.New(source)
	if err != nil {
		b.Fatal(err)
	}
	for _, km := range []float64{0.5, 5, 20, 100} {
		b.Run(fmt.Sprintf("%gkm", km), func(b *testing.B) {
			v := render.Fit(r2.NewBox(-km*500, -km*281.25, km*500, km*281.25), 1600)
			for b.Loop() {
				render.Map(g, v)
			}
		})
	}
}

func TestStyleHidesLayersAndDarkensTheGround(t *testing.T) {
	g := ground(t, plain, terrain.Feature{Kind: terrain.KindLake, Geometry: orb.Polygon{ring(-300, -300, 300, 300)}})
	v := render.Fit(r2.NewBox(-1000, -1000, 1000, 1000), 100)
	if dry := (render.Style{Hidden: render.Water}).Map(g, v); colourAt(dry, v, 0, 0) != colourAt(dry, v, 700, 0) {
		t.Error("the hidden lake shows")
	}
	dark := render.Style{Dark: true}.Map(g, v)
	if land, lake := colourAt(dark, v, 700, 0), colourAt(dark, v, 0, 0); land.G > 80 || lake.B < lake.R+40 {
		t.Errorf("land is %v and water %v", land, lake)
	}
}
