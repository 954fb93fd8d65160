package cgf

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain/geo"
)

// MaxRemoteClouds is the most smoke screens that peers can keep up at once.
const MaxRemoteClouds = 10_000

// A peer may tell of a smoke shell, of the screen that it makes, or of both. The last must not give two clouds.
func (c *Cloud) couldBe(at r3.Vec) bool {
	return c.Remote && geo.Distance(geo.Flat(c.Center), geo.Flat(at)) < shellCloud/7
}

// burstSmoke makes the cloud of a smoke shell.
func (w *World) burstSmoke(r *round) {
	frame := &w.state.Frame
	if r.Remote && slices.ContainsFunc(frame.Smoke, func(c Cloud) bool { return c.Key != 0 && c.couldBe(r.At) }) {
		return
	}
	w.addCloud(geo.Flat(r.At), shellCloud, shellLife)
	frame.Smoke[len(frame.Smoke)-1].Remote = r.Remote
}

func (c RemoteSmoke) apply(w *World) error {
	if !sane(c.Center.X, c.Center.Y, c.Center.Z, c.Radius) || c.Radius < 0 {
		return errNotFinite
	}
	if c.Key == 0 {
		return errors.New("the screen has no name")
	}
	frame := &w.state.Frame
	cloud := Cloud{Center: c.Center, Radius: c.Radius, Until: w.now + c.Life, Remote: true, Key: c.Key}
	i := slices.IndexFunc(frame.Smoke, func(old Cloud) bool { return old.Key == c.Key })
	if i < 0 && c.Life > 0 {
		i = slices.IndexFunc(frame.Smoke, func(old Cloud) bool { return old.Key == 0 && old.couldBe(c.Center) })
	}
	switch {
	case i >= 0:
		frame.Smoke[i] = cloud
	case c.Life <= 0:
	case len(frame.Smoke) >= MaxRemoteClouds:
		return fmt.Errorf("there are %d smoke screens already", len(frame.Smoke))
	default:
		frame.Smoke = append(frame.Smoke, cloud)
	}
	return nil
}
