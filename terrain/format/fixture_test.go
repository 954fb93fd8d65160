package format_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/geo"
)

// data returns the path of a reference file.
func data(t testing.TB, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../../../shared/data/terrain", name))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		t.Skipf("the reference data is absent: %v", err)
	}
	return path
}

// gdal runs a shell command that needs GDAL's tools in a folder, and returns its output.
func gdal(t testing.TB, folder, command string, args ...any) string {
	t.Helper()
	if _, err := exec.LookPath("gdalinfo"); err != nil {
		t.Skip("GDAL is not installed")
	}
	if len(args) > 0 {
		command = fmt.Sprintf(command, args...)
	}
	var stderr strings.Builder
	cmd := exec.Command("sh", "-ec", command)
	cmd.Dir, cmd.Stderr, cmd.Env = folder, &stderr, append(os.Environ(), "GDAL_PAM_ENABLED=NO", "CPL_VSIL_GZIP_WRITE_PROPERTIES=NO")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return string(out)
}

func write[T string | []byte](t testing.TB, folder, name string, contents T) string {
	t.Helper()
	path := filepath.Join(folder, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(contents), 0o644))
	return path
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	contents, err := os.ReadFile(path)
	must(t, err)
	return contents
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t testing.TB, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("got %v\nwant it to hold %q", got, want)
		}
	}
}

func open(t testing.TB, request format.Request) (*terrain.Terrain, []string) {
	t.Helper()
	source, notes, err := format.Load(request)
	must(t, err)
	ground, err := terrain.New(source)
	must(t, err)
	return ground, notes
}

func files(paths ...string) format.Request { return format.Sort(paths) }

// around gives a request a square play area.
func around(request format.Request, lat, lon, side float64) format.Request {
	request.Origin, request.Bounds = geo.LatLon{Lat: lat, Lon: lon}, r2.NewBox(-side/2, -side/2, side/2, side/2)
	return request
}

func at(ground *terrain.Terrain, lat, lon float64) r2.Vec {
	return ground.Map().Project(geo.LatLon{Lat: lat, Lon: lon})
}

// esri writes an Esri ASCII grid in degrees, from its south-west post.
func esri(t testing.TB, folder, name string, lat, lon, step float64, cols, rows int, height func(lat, lon float64) float64) string {
	var text strings.Builder
	fmt.Fprintf(&text, "ncols %d\nnrows %d\nxllcenter %.12f\nyllcenter %.12f\ncellsize %.12f\nNODATA_value -1000\n", cols, rows, lon, lat, step)
	for row := rows - 1; row >= 0; row-- {
		for col := range cols {
			fmt.Fprintf(&text, "%.3f ", height(lat+float64(row)*step, lon+float64(col)*step))
		}
		text.WriteString("\n")
	}
	write(t, folder, strings.TrimSuffix(name, "asc")+"prj", `GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],`+
		`PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]`)
	return write(t, folder, name, text.String())
}

func level(height float64) func(_, _ float64) float64 {
	return func(_, _ float64) float64 { return height }
}

// sample is a position and its height.
type sample struct {
	geo.LatLon
	height float64
}

// gdalSamples returns 1,000 random points away from voids, on the bilinear surface through the posts as GDAL reads and places them.
func gdalSamples(t *testing.T, path string) []sample {
	t.Helper()
	folder := t.TempDir()
	switch filepath.Ext(path) {
	case ".gz":
		path = "/vsigzip/" + path
	case ".zip":
		path = "/vsizip/" + path + "/" + strings.TrimSuffix(filepath.Base(path), ".zip")
	}
	var info struct{ Size [2]int }
	must(t, json.Unmarshal([]byte(gdal(t, folder, "gdalinfo -json '%s'", path)), &info))
	cols, rows := info.Size[0], info.Size[1]
	gdal(t, folder, "gdal_translate -q -of ENVI -ot Float32 -unscale -b 1 '%s' posts.raw", path)
	raw := read(t, filepath.Join(folder, "posts.raw"))
	post := func(col, row int) float64 {
		height := float64(math.Float32frombits(binary.NativeEndian.Uint32(raw[4*(row*cols+col):])))
		if math.Abs(height) > 9000 {
			return math.NaN()
		}
		return height
	}
	var samples []sample
	var pixels strings.Builder
	for random := rand.New(rand.NewPCG(1, 1)); len(samples) < 1000; {
		col, row, u, v := random.IntN(cols-1), random.IntN(rows-1), random.Float64(), random.Float64()
		height := (post(col, row)*(1-u)+post(col+1, row)*u)*(1-v) + (post(col, row+1)*(1-u)+post(col+1, row+1)*u)*v
		if !math.IsNaN(height) {
			samples = append(samples, sample{height: height})
			fmt.Fprintln(&pixels, float64(col)+u+0.5, float64(row)+v+0.5)
		}
	}
	write(t, folder, "pixels", pixels.String())
	positions := strings.NewReader(gdal(t, folder, "gdaltransform -output_xy -t_srs EPSG:4326 '%s' <pixels", path))
	for i := range samples {
		_, err := fmt.Fscan(positions, &samples[i].Lon, &samples[i].Lat)
		must(t, err)
	}
	return samples
}

func wantHeights(t *testing.T, ground *terrain.Terrain, samples []sample, tolerance float64) {
	t.Helper()
	var worst float64
	for _, s := range samples {
		got := ground.Height(ground.Map().Project(s.LatLon))
		if worst = max(worst, math.Abs(got-s.height)); !(worst <= tolerance) {
			t.Fatalf("at %v: got %.3f m, want %.3f", s.LatLon, got, s.height)
		}
	}
	t.Logf("at worst %.4f m off", worst)
}

// followAdvice runs the command that ends an error's message, in a new folder, and returns the file that it made.
func followAdvice(t *testing.T, message, code string) string {
	t.Helper()
	_, command, ok := strings.Cut(message, "\n  ")
	if !ok {
		t.Fatalf("got %v, want a command", message)
	}
	folder := t.TempDir()
	gdal(t, folder, strings.Replace(command, "EPSG:CODE", "EPSG:"+code, 1))
	made, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(made) != 1 {
		t.Fatalf("%s made %v", command, made)
	}
	return made[0]
}
