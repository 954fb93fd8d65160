package scenario

import (
	"math"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/terrain/geo"
)

// The limits of a tick.
const (
	shortestStep = 10 * time.Millisecond
	longestStep  = time.Second
)

const usualTick = quantity.Period(100 * time.Millisecond)

func (l *loader) readClock(d *Document) {
	l.Duration, l.Step = time.Duration(d.Duration), time.Duration(d.Tick)
	if l.Step < shortestStep || l.Step > longestStep {
		l.reportf(d.LineOf("tick"), "tick must be from %v to %v", shortestStep, longestStep)
	}
	if d.Start.Line == 0 {
		return
	}
	// The start is there to set the sun, so a time with no zone is the local time by longitude.
	local := time.FixedZone("", 3600*int(math.Round(l.places.chart.Origin().Lon/15)))
	text := strings.NewReplacer(" UTC", "Z", "T", "", " ", "").Replace(strings.ToUpper(d.Start.Value))
	for _, layout := range []string{"15:04", "15:04:05", "15:04Z07:00", "15:04:05Z07:00"} {
		if start, err := time.ParseInLocation("2006-01-02"+layout, text, local); err == nil {
			l.Start = start
			return
		}
	}
	l.reportf(d.Start.Line, "start: %q is not a date and time, such as 2030-06-21 05:30 or 2030-06-21 03:30Z", d.Start.Value)
}

// WeatherChange holds those parts of the weather that change.
type WeatherChange struct {
	Visibility, Rain *float64
	Wind             *r2.Vec
}

// Applied returns the weather after the change.
func (c WeatherChange) Applied(weather cgf.Weather) cgf.Weather {
	assign(&weather.Visibility, c.Visibility)
	assign(&weather.Rain, c.Rain)
	assign(&weather.Wind, c.Wind)
	return weather
}

func (l *loader) weather(e *WeatherEntry) WeatherChange {
	change := WeatherChange{Visibility: (*float64)(e.Visibility), Rain: (*float64)(e.Rain)}
	if e.Visibility != nil && *e.Visibility == 0 {
		l.reportf(e.LineOf("visibility"), "visibility must be above 0; for a clear day give a long one, such as 100 km")
	}
	if e.Wind != nil {
		change.Wind = new(Wind(geo.Angle(e.Wind.From), float64(e.Wind.Speed)))
	}
	return change
}

// Wind returns the wind on the map, from the true heading that it comes from and its metres a second. It is the same everywhere,
// and exact at the map's origin, where grid north is true north.
func Wind(from geo.Angle, speed float64) r2.Vec { return r2.Scale(-speed, from.Direction()) }
