package overlay

import (
	"encoding/json"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/planar"
)

func TestTracedOutlinesHoldExactlyTheMaskAndAreValid(t *testing.T) {
	// At this density patches have holes, and touch each other and themselves at corners.
	mask, random := image.NewAlpha(image.Rect(0, 0, 50, 40)), rand.New(rand.NewPCG(1, 2))
	for i := range mask.Pix {
		if random.Float64() < 0.6 {
			mask.Pix[i] = 255
		}
	}
	polygons := trace(mask)
	for i, alpha := range mask.Pix {
		if p := (orb.Point{float64(i%50) + 0.5, float64(i/50) + 0.5}); planar.MultiPolygonContains(polygons, p) != (alpha != 0) {
			t.Fatalf("wrong at %v", p)
		}
	}

	if _, err := exec.LookPath("ogrinfo"); err != nil {
		t.Skip("GDAL is not installed")
	}
	path := filepath.Join(t.TempDir(), "traced.geojson")
	text, _ := json.Marshal(geojson.NewFeature(polygons))
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("ogrinfo", "-q", "-dialect", "sqlite", "-sql", "select ST_IsValid(geometry) from traced", path).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "= 1") {
		t.Errorf("GEOS finds it invalid: %v\n%s", err, out)
	}
}
