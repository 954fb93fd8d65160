package elevation

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/format/internal/crs"
	"github.com/opfor/opfor/terrain/format/internal/input"
)

var esriKeys = []string{"ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"}

// words reads an Esri ASCII grid word by word. Its lines need not be its rows.
type words struct {
	*bufio.Scanner
	line int
}

func newWords(r io.Reader) *words {
	w := &words{Scanner: bufio.NewScanner(r), line: 1}
	w.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		for ; start < len(data) && data[start] <= ' '; start++ {
			if data[start] == '\n' {
				w.line++
			}
		}
		end := start
		for end < len(data) && data[end] > ' ' {
			end++
		}
		if end == start || end == len(data) && !atEOF {
			return start, nil, nil
		}
		return end, data[start:end], nil
	})
	return w
}

func (w *words) next() error {
	if w.Scan() {
		return nil
	}
	return cmp.Or(w.Err(), io.ErrUnexpectedEOF)
}

func (w *words) number() (float64, error) {
	word := w.Bytes()
	if comma := bytes.IndexByte(word, ','); comma >= 0 {
		word[comma] = '.' // ArcGIS writes numbers as its user's country does
	}
	value, err := strconv.ParseFloat(string(word), 64)
	if err != nil {
		return 0, input.LineError{Line: w.line, Err: fmt.Errorf("%.30q is not a number", word)}
	}
	return value, nil
}

// header reads as far as the first height, which is then the current word.
func (w *words) header() (map[string]float64, error) {
	header := map[string]float64{}
	for {
		if err := w.next(); err != nil {
			return nil, err
		}
		key := strings.ToLower(w.Text())
		if !slices.Contains(esriKeys, key) {
			_, err := w.number()
			return header, err
		}
		err := w.next()
		if err == nil {
			header[key], err = w.number()
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r *Raster) scanEsri(use func(header map[string]float64, heights *words) error) error {
	file, err := r.File.OpenText()
	if err != nil {
		return err
	}
	defer file.Close()
	w := newWords(file)
	header, err := w.header()
	if err != nil {
		return err
	}
	return use(header, w)
}

func (r *Raster) openEsri() error {
	return r.scanEsri(func(header map[string]float64, _ *words) (err error) {
		if err := r.setSize(header["ncols"], header["nrows"]); err != nil {
			return err
		}
		r.Step = r2.Vec{X: cmp.Or(header["dx"], header["cellsize"]), Y: cmp.Or(header["dy"], header["cellsize"])}
		first := func(axis string, step float64) float64 {
			if corner, ok := header[axis+"llcorner"]; ok {
				return corner + step/2
			}
			if center, ok := header[axis+"llcenter"]; ok {
				return center
			}
			return math.NaN()
		}
		r.Origin = r2.Vec{X: first("x", r.Step.X), Y: first("y", r.Step.Y)}
		if r.Step.X == 0 || r.Step.Y == 0 || math.IsNaN(r.Origin.X+r.Origin.Y) {
			return errors.New("its header needs xllcorner, yllcorner and cellsize")
		}
		if err := r.needBytes(2 * int64(r.Cols) * int64(r.Rows)); err != nil {
			return err
		}
		r.read = r.readEsri
		r.CRS, err = crs.Beside(r.File)
		return r.assumeDegrees(err)
	})
}

func (r *Raster) readEsri(patch Patch) error {
	return r.scanEsri(func(header map[string]float64, heights *words) error {
		noData, declared := header["nodata_value"]
		more := true
		for y := r.Rows - 1; y >= 0; y-- {
			row := patch.Row(y)
			for x := -patch.Min.X; x < r.Cols-patch.Min.X; x++ {
				if !more {
					return cmp.Or(heights.Err(), fmt.Errorf("it ends in row %d of %d: %w", r.Rows-y, r.Rows, input.ErrCutShort))
				}
				if x >= 0 && x < len(row) {
					height, err := heights.number()
					if err != nil {
						return err
					}
					if !declared || height != noData {
						row[x] = float32(height)
					}
				}
				more = heights.Scan()
			}
		}
		if more {
			return input.LineError{Line: heights.line, Err: fmt.Errorf("it has more heights than the %d by %d of its header", r.Cols, r.Rows)}
		}
		return heights.Err()
	})
}
