package federate

import (
	"encoding/binary"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// The datums that can be read or set. SISO-REF-010 gives their numbers, but not their formats.
const (
	datumType      = 11000 // eight bytes, as in an Entity State
	datumForce     = 11200
	datumMarking   = 13000
	datumFuel      = 23000 // per cent, over its unit
	datumRounds    = 24000 // the same
	datumX         = 31210 // ECEF; Y and Z follow in steps of 10
	datumY         = 31220
	datumZ         = 31230
	datumLatitude  = 31300 // degrees
	datumLongitude = 31400
	datumAltitude  = 31600 // metres above sea level
	datumHeading   = 32100 // degrees from true north
	datumDamage    = 35000 // 0 for none, 1 for mobility, 2 for firepower, 3 for destroyed
	datumSpeed     = 36400 // metres a second
	datumElapsed   = 46000 // seconds of the exercise
)

// statusData is what a status request gets.
var statusData = []Datum{{ID: datumElapsed}, {ID: datumDamage}, {ID: datumFuel}, {ID: datumRounds}, {ID: datumLatitude}, {ID: datumLongitude}}

// read returns those of the wanted datums that are known, of an entity or with none of the exercise.
func (s *Steward) read(w *cgf.World, e *cgf.Entity, wanted []Datum) (data []Datum) {
	known := []Datum{realDatum(datumElapsed, w.Now().Seconds())}
	if e != nil {
		equipment, unit := s.scene.Catalog.Equipment[e.Type], w.View(e.Unit)
		place, t := s.scene.Map.Place(r3.Add(e.Position, r3.Vec{Z: equipment.OriginHeight})), equipment.DIS
		at, heading := s.scene.Map.Unproject(geo.Flat(e.Position)), (e.Attitude.Heading + place.Convergence()).Wrap().Degrees()
		if heading < 0 {
			heading += 360
		}
		marking := MarkingOf(infoOf(w, e.ID).Marking)
		known = append(known,
			Datum{datumType, []byte{t.Kind, t.Domain, byte(t.Country >> 8), byte(t.Country), t.Category, t.Subcategory, t.Specific, t.Extra}},
			wholeDatum(datumForce, uint32(e.Force)), Datum{datumMarking, marking[:]}, wholeDatum(datumDamage, uint32(e.Damage)),
			wholeDatum(datumFuel, uint32(unit.Fuel()*100+0.5)), wholeDatum(datumRounds, uint32(unit.Ammunition()*100+0.5)),
			realDatum(datumX, place.ECEF.X), realDatum(datumY, place.ECEF.Y), realDatum(datumZ, place.ECEF.Z),
			realDatum(datumLatitude, at.Lat), realDatum(datumLongitude, at.Lon), realDatum(datumAltitude, e.Position.Z),
			realDatum(datumHeading, heading), realDatum(datumSpeed, r3.Norm(e.Velocity)))
	}
	return slices.DeleteFunc(known, func(d Datum) bool { return !slices.ContainsFunc(wanted, func(w Datum) bool { return w.ID == d.ID }) })
}

// draft is what a manager has said of an entity.
type draft struct {
	kind    *catalog.Equipment
	force   cgf.Force
	marking string
	at      *r2.Vec
	heading *geo.Angle
	damage  *cgf.Damage
	fielded bool // the world has been told; the draft holds the ID until the entity has it
}

// describe adds data to a draft, and returns those that it took. Only a new entity can be given a type, a force or a marking.
func (s *Steward) describe(w *cgf.World, d *draft, data []Datum, fresh bool) (taken []Datum) {
	reals := map[uint32]float64{}
	for _, datum := range data {
		n, isWhole := datum.whole()
		switch v := datum.Value; {
		case datum.ID == datumType && fresh && len(v) == 8:
			t := catalog.EntityType{Kind: v[0], Domain: v[1], Country: binary.BigEndian.Uint16(v[2:]), Category: v[4], Subcategory: v[5], Specific: v[6], Extra: v[7]}
			if d.kind = s.scene.Types.equipmentOf(s.scene.Catalog, t); d.kind == nil {
				d.kind, _ = s.scene.Catalog.NearestEquipment(t)
			}
		case datum.ID == datumForce && fresh && isWhole && n <= uint32(cgf.Neutral):
			d.force = cgf.Force(n)
		case datum.ID == datumMarking && fresh:
			d.marking = MarkingOf(Text(v)).String()
		case datum.ID == datumDamage && !fresh && isWhole && n <= uint32(cgf.Destroyed):
			d.damage = new(cgf.Damage(n))
		default:
			if value, ok := datum.real(); ok {
				reals[datum.ID] = value
			}
			continue
		}
		taken = append(taken, datum)
	}
	has := func(ids ...uint32) bool {
		return !slices.ContainsFunc(ids, func(id uint32) bool { _, given := reals[id]; return !given })
	}
	take := func(ids ...uint32) {
		for _, id := range ids {
			taken = append(taken, realDatum(id, reals[id]))
		}
	}
	place := func(at r2.Vec, ids ...uint32) {
		if w.Config().Terrain.Covers(at) {
			d.at = &at
			take(ids...)
		}
	}
	if has(datumX, datumY, datumZ) {
		place(geo.Flat(s.scene.Map.PlaceOfECEF(r3.Vec{X: reals[datumX], Y: reals[datumY], Z: reals[datumZ]}).Map), datumX, datumY, datumZ)
	} else if has(datumLatitude, datumLongitude) {
		place(s.scene.Map.Project(geo.LatLon{Lat: reals[datumLatitude], Lon: reals[datumLongitude]}), datumLatitude, datumLongitude)
	}
	if has(datumHeading) && d.at != nil {
		where := s.scene.Map.Place(geo.Raised(*d.at, 0))
		d.heading = new((geo.Angle(reals[datumHeading])*geo.Degree - where.Convergence()).Wrap())
		take(datumHeading)
	}
	return taken
}

// set changes an entity, or describes one that has been created. The answer holds the data that were taken.
func (s *Steward) set(w *cgf.World, e *cgf.Entity, r *Request, a *Answer) (ruling Ruling) {
	if d := s.drafts[r.To]; d != nil {
		a.Data = s.describe(w, d, r.Data, true)
		return s.field(w, r.To, d)
	}
	if e == nil {
		return ruling
	}
	here := geo.Flat(e.Position)
	d := draft{at: &here}
	if a.Data = s.describe(w, &d, r.Data, false); len(a.Data) == 0 {
		return ruling
	}
	if d.at != &here || d.heading != nil {
		// Its unit goes with it.
		at := r2.Add(w.View(e.Unit).Position(), r2.Sub(*d.at, here))
		ruling.Commands = append(ruling.Commands, cgf.Place{Unit: e.Unit, At: at, Heading: d.heading})
	}
	if d.damage != nil && *d.damage == cgf.Intact {
		ruling.Commands = append(ruling.Commands, cgf.Revive{Unit: e.Unit})
	} else if d.damage != nil {
		ruling.Commands = append(ruling.Commands, cgf.Inflict{Entity: e.ID, Damage: *d.damage})
	}
	ruling.Note = "changed " + nameOf(w, e.ID)
	return ruling
}

// create brings in the reserve that has an ID, or else promises a free ID to an entity that Set is to describe.
func (s *Steward) create(w *cgf.World, r *Request, a *Answer) Ruling {
	id, info := r.To, infoOf(w, s.numbering.entity(r.To))
	if info != nil {
		unit := w.View(info.Unit)
		if a.Refused = unit.Present() || unit.Info().External; a.Refused {
			return Ruling{}
		}
		return Ruling{Commands: []cgf.Command{cgf.Reinforce{Unit: info.Unit}}, Note: "brought in " + unit.Info().Name}
	}
	const last = perApplication - transients
	if id.Number == Assign {
		for id.Number = last; id.Number > last-2*maxStanding && (s.drafts[id] != nil || infoOf(w, s.numbering.entity(id)) != nil); {
			id.Number--
		}
	}
	if a.Refused = id.Number == 0 || id.Number > last || len(s.drafts) == maxStanding || infoOf(w, s.numbering.entity(id)) != nil; !a.Refused {
		a.From, s.drafts[id] = id, &draft{force: cgf.Opposing}
	}
	return Ruling{}
}

// field adds a created entity to the world, once it has a type, a place and a force that some side has.
func (s *Steward) field(w *cgf.World, id ID, d *draft) Ruling {
	side := slices.IndexFunc(w.Frame().Roster.Sides, func(side cgf.Side) bool { return side.Force == d.force })
	if d.kind == nil || d.at == nil || side < 0 || d.fielded {
		return Ruling{}
	}
	d.fielded = true
	name := fmt.Sprintf(createdName, id.Site, id.Application, id.Number)
	spec := cgf.UnitSpec{
		UnitInfo: cgf.UnitInfo{Side: cgf.SideID(side), Name: name}, At: *d.at,
		Entities: []cgf.EntityInfo{{Type: d.kind.ID, Name: name, Marking: d.marking}},
	}
	if d.heading != nil {
		spec.Heading = *d.heading
	}
	return Ruling{Commands: []cgf.Command{cgf.AddUnit{Spec: spec}}, Note: "created " + name + ", a " + d.kind.Name}
}
