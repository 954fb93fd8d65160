package federate

import (
	"maps"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

const (
	// MaxAggregates is the most remote aggregates that are shown at once.
	MaxAggregates = 10_000
	// maxScreenRadius, in metres, keeps one bad number from blinding the whole exercise.
	maxScreenRadius = 2000
)

// scenery is what peers show besides entities: smoke screens and aggregates.
type scenery struct {
	smoke      map[uint64]cgf.RemoteSmoke // the latest word on each, waiting for a tick; its life is in wire time
	aggregates map[uint64]remoteAggregate
	regrouped  bool          // the aggregates have changed since the world was told
	regroupAt  time.Duration // the earliest that it will be again
}

type remoteAggregate struct {
	cgf.Aggregate
	expires time.Duration
}

// Screen takes in the state of a peer's smoke screen.
func (r *Remotes) Screen(s *Screen, at Arrival) {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := s.ID.key() + 1 // since 0 is none
	smoke := cgf.RemoteSmoke{Key: key}
	switch _, waiting := r.smoke[key]; {
	case !waiting && len(r.smoke) >= cgf.MaxRemoteClouds:
		r.tally.Refused++
		r.warnings.Addf("more than %d remote smoke screens; ignoring the rest", cgf.MaxRemoteClouds)
		return
	case s.Gone:
	case !r.nearby(s.Center) || !(s.Radius >= 0 && s.Radius <= maxScreenRadius):
		r.tally.Absurd++
		return
	case r.scene.Filter.ignores(s.ID) || !r.scene.Filter.covers(s.Center):
		r.tally.Filtered++
		return
	default:
		smoke.Center, smoke.Radius, smoke.Life = r.onMap(s.Center).Map, s.Radius, at.Timeout
	}
	if r.smoke == nil {
		r.smoke = map[uint64]cgf.RemoteSmoke{}
	}
	r.smoke[key] = smoke
}

// Aggregate takes in the state of a peer's unit.
func (r *Remotes) Aggregate(a *Aggregate, at Arrival) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old, known := r.aggregates[a.ID.key()]
	switch angles := (r3.Vec{X: float64(a.Orientation.Psi), Y: float64(a.Orientation.Theta), Z: float64(a.Orientation.Phi)}); {
	case a.Gone || !r.wanted(a.ID, a.Force, a.Position):
		delete(r.aggregates, a.ID.key())
		r.regrouped = r.regrouped || known
	case !r.nearby(a.Position) || !within(angles, maxAngle):
		r.tally.Absurd++
	case !known && len(r.aggregates) >= MaxAggregates:
		r.tally.Refused++
		r.warnings.Addf("more than %d remote aggregates; ignoring new ones", MaxAggregates)
	default:
		place := r.onMap(a.Position)
		shown := cgf.Aggregate{
			Name: a.Name, Force: a.Force, Echelon: echelonOf(a.Type.Category), Domain: domainOf(a.Type),
			Position: place.Map, Heading: place.Attitude(a.Orientation).Heading, Strength: a.Strength,
		}
		if r.aggregates == nil {
			r.aggregates = map[uint64]remoteAggregate{}
		}
		r.aggregates[a.ID.key()] = remoteAggregate{shown, at.Heard + at.Timeout}
		r.regrouped = r.regrouped || !known || shown != old.Aggregate
	}
}

func domainOf(t catalog.EntityType) catalog.Domain {
	const surface, subsurface = 3, 4
	switch t.Domain {
	case DomainAir:
		return catalog.Air
	case surface, subsurface:
		return catalog.Sea
	default:
		return catalog.Land
	}
}

func (r *Remotes) appendScenery(commands []cgf.Command, now time.Duration, rate float64) []cgf.Command {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.smoke) > 0 {
		for _, key := range slices.Sorted(maps.Keys(r.smoke)) {
			smoke := r.smoke[key]
			smoke.Life = time.Duration(float64(smoke.Life) * rate)
			commands = append(commands, smoke)
		}
		clear(r.smoke)
	}
	if now < r.regroupAt || len(r.aggregates) == 0 && !r.regrouped {
		return commands
	}
	r.regroupAt = now + sumPeriod
	before := len(r.aggregates)
	maps.DeleteFunc(r.aggregates, func(_ uint64, a remoteAggregate) bool { return now >= a.expires })
	if !r.regrouped && len(r.aggregates) == before {
		return commands
	}
	r.regrouped = false
	var all cgf.ReflectAggregates
	for _, key := range slices.Sorted(maps.Keys(r.aggregates)) {
		all.Aggregates = append(all.Aggregates, r.aggregates[key].Aggregate)
	}
	return append(commands, all)
}
