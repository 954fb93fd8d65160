package federate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// Policy is how an engine behaves on a network, whatever the protocol. Its zero value is usable.
type Policy struct {
	Thresholds
	Aggregates catalog.Echelon // units of this size and above are also published as aggregates; 0 for none
	Types      *TypeMap        // nil for the catalogue's own

	Filter    Filter
	Smoothing time.Duration // of wire time, over which a remote entity glides to a new position; 0 for the default
	Clamp     bool          // remote land entities are put on our ground
}

const (
	// NoSmoothing has remote entities jump to where they are said to be.
	NoSmoothing time.Duration = -1
	// defaultSmoothing hides a correction of the usual threshold, and is over before the next.
	defaultSmoothing = 500 * time.Millisecond
)

// Heartbeat is the usual longest that an entity goes unmentioned, in wire time.
const Heartbeat = 5 * time.Second

// Thresholds say how wrong peers may be about an entity before they are told. A zero takes its default.
type Thresholds struct {
	Distance  float64 // metres
	Angle     geo.Angle
	Heartbeat time.Duration
}

// OrDefaults returns the thresholds with their zeroes replaced.
func (t Thresholds) OrDefaults() Thresholds {
	return Thresholds{cmp.Or(t.Distance, 1), cmp.Or(t.Angle, 3*geo.Degree), cmp.Or(t.Heartbeat, Heartbeat)}
}

// Check returns what is wrong with the thresholds.
func (t Thresholds) Check() error {
	switch t = t.OrDefaults(); {
	case !(t.Distance > 0 && t.Distance <= 1000):
		return errors.New("the distance threshold must be above 0 and at most 1 km")
	case !(t.Angle > 0 && t.Angle <= 180*geo.Degree):
		return errors.New("the angle threshold must be above 0 and at most 180 degrees")
	case t.Heartbeat < 100*time.Millisecond || t.Heartbeat > time.Minute:
		return errors.New("the heartbeat must be from 0.1 s to 60 s")
	}
	return nil
}

// String returns the thresholds as in "1 m, 3°, 5s".
func (t Thresholds) String() string {
	t = t.OrDefaults()
	return fmt.Sprintf("%.4g m, %.4g°, %v", t.Distance, t.Angle.Degrees(), t.Heartbeat)
}

// Filter says which of the peers' entities and shots to take in. Its zero value takes all.
type Filter struct {
	Forces []cgf.Force // only entities of these
	Ignore []Pattern   // not these entities, nor their shots
	Center r3.Vec      // ECEF
	Radius float64     // only what is within so many metres of Center; 0 for anywhere
}

func (f *Filter) ignores(id ID) bool {
	return slices.ContainsFunc(f.Ignore, func(p Pattern) bool { return p.Matches(id) })
}

// covers lets NaN through, to be counted as absurd.
func (f *Filter) covers(ecef r3.Vec) bool {
	return f.Radius == 0 || !(r3.Norm2(r3.Sub(ecef, f.Center)) > f.Radius*f.Radius)
}

// Pattern is an ID in which any part may be All.
type Pattern ID

// All stands for every site, application or entity.
const All = 0xFFFF

// ParsePattern reads SITE, SITE:APPLICATION or SITE:APPLICATION:NUMBER, in which any part may be a star.
func ParsePattern(text string) (Pattern, error) {
	parts, fields := [3]uint16{All, All, All}, strings.Split(text, ":")
	for i, field := range fields {
		n, err := strconv.ParseUint(strings.TrimSpace(field), 10, 16)
		if i >= len(parts) || err != nil && field != "*" {
			return Pattern{}, fmt.Errorf("%q is not SITE:APPLICATION:ENTITY or the start of it, such as 1:3001", text)
		}
		if err == nil {
			parts[i] = uint16(n)
		}
	}
	return Pattern{parts[0], parts[1], parts[2]}, nil
}

// Matches reports whether an ID fits the pattern.
func (p Pattern) Matches(id ID) bool {
	return (p.Site == All || p.Site == id.Site) && (p.Application == All || p.Application == id.Application) && (p.Number == All || p.Number == id.Number)
}

// agreed returns the scene with its defaults filled in, and with the exercise's types in its catalogue.
func (s Scene) agreed() Scene {
	s.Thresholds, s.Catalog = s.OrDefaults(), s.Types.Apply(s.Catalog)
	s.Smoothing = max(cmp.Or(s.Smoothing, defaultSmoothing), 0)
	return s
}
