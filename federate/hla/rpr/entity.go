package rpr

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/hla/fom"
	"github.com/opfor/opfor/terrain/geo"
)

// platforms holds the class of a platform in each domain.
var platforms = [...]string{"MultiDomainPlatform", "GroundVehicle", "Aircraft", "SurfaceVessel", "SubmersibleVessel", "Spacecraft"}

// ClassOf returns the object class of a type of entity.
func ClassOf(t catalog.EntityType) string {
	switch {
	case t.Kind == federate.KindLifeForm:
		return "Human"
	case t.Kind == federate.KindMunition:
		return "Munition"
	case int(t.Domain) < len(platforms):
		return platforms[t.Domain]
	default:
		return platforms[0]
	}
}

const (
	moderateDamage = 2
	destroyed      = 3
	weaponDeployed = 2

	articulatedPart  = 0
	articulationSize = 20 // bytes, of either kind of part
	aggregateMarking = 31 // bytes
)

// State writes a platform, a life form or a munition.
func (m *Message) State(s *federate.State) {
	m.begin(ClassOf(s.Type))
	m.base(s.ID, s.Type, s.Force, &s.Motion, s.Frozen)
	m.marking("Marking", s.Marking[:], len(s.Marking))
	dead, damage := s.Damage == cgf.Destroyed, uint32(0)
	if dead {
		damage = destroyed
	} else if s.Damage != cgf.Intact {
		damage = moderateDamage
	}
	m.uint32("DamageState", damage)
	if s.Type.Kind == federate.KindMunition {
		return
	}
	m.flag("IsConcealed", s.Concealed())
	if s.Type.Kind == federate.KindLifeForm {
		m.uint32("StanceCode", s.Stance())
		m.uint32("PrimaryWeaponState", weaponDeployed*uint32(boolean(!dead)))
		return
	}
	m.flag("Immobilized", !s.Damage.Moves())
	m.flag("FirePowerDisabled", !s.Damage.Fires())
	m.flag("PowerPlantOn", !dead)
	m.flag("FlamesPresent", dead)
	m.flag("SmokePlumePresent", dead)
	m.uint32("TrailingEffectsCode", uint32(s.Dust))
	m.flag("HasAmmunitionSupplyCap", s.Supplies)
	m.flag("HasFuelSupplyCap", s.Supplies)
	m.flag("HasRepairCap", s.Repairs)
	if s.Turreted {
		m.articulation(0, pdu.PrimaryTurret, pdu.Azimuth, s.Turret)
		m.articulation(0, pdu.PrimaryTurret, pdu.AzimuthRate, s.TurretRate)
		m.articulation(1, pdu.PrimaryGun, pdu.Elevation, s.Gun)
		m.end(Articulations)
	}
}

// The attributes that peers dead-reckon.
const (
	Spatial       = "Spatial"
	Articulations = "ArticulatedParametersArray"
)

// Changed sets the counts in an array of articulations. Some peers ignore one whose count is the same as before.
func Changed(articulations []byte, count uint8) {
	for i := 0; i < len(articulations); i += articulationSize {
		articulations[i] = count
	}
}

func (m *Message) base(id federate.ID, t catalog.EntityType, force cgf.Force, motion *federate.Motion, frozen bool) {
	m.id("EntityIdentifier", id)
	m.entityType("EntityType", t)
	m.octet("ForceIdentifier", uint8(force))
	m.e.Octets(uint8(motion.Algorithm))
	writeLocation(&m.e, motion.Position)
	m.e.Octets(boolean(frozen))
	writeVector(&m.e, r3.Vec{X: float64(motion.Orientation.Psi), Y: float64(motion.Orientation.Theta), Z: float64(motion.Orientation.Phi)})
	if motion.Algorithm.Moves() {
		writeVector(&m.e, motion.Velocity)
	}
	if motion.Algorithm.Accelerates() {
		writeVector(&m.e, motion.Acceleration)
	}
	if motion.Algorithm.Rotates() {
		writeVector(&m.e, motion.AngularVelocity)
	}
	m.end(Spatial)
}

func (m *Message) articulation(attachedTo uint16, part, metric uint32, value geo.Angle) {
	m.e.Octets(0)
	m.e.Uint16(attachedTo)
	m.e.Uint32(articulatedPart)
	m.e.Uint32(part)
	m.e.Uint32(metric)
	m.e.Float32(float64(value))
}

// Aggregate writes a unit.
func (m *Message) Aggregate(a *federate.Aggregate) {
	const fullyDisaggregated = 3
	m.begin("AggregateEntity")
	m.base(a.ID, a.Type, a.Force, &federate.Motion{Algorithm: federate.FPW, Position: a.Position, Orientation: a.Orientation, Velocity: a.Velocity}, false)
	m.marking("AggregateMarking", []byte(a.Name), aggregateMarking)
	m.octet("AggregateState", fullyDisaggregated)
	m.vector("Dimensions", a.Size)
	m.uint32("Formation", 0)
	m.uint16("NumberOfSilentEntities", 0)
	m.objects("EntityIdentifiers", m.Names.Name, a.Members...)
	m.objects("SubAggregateIdentifiers", m.Names.Unit, a.Subordinates...)
}

// Entity gathers a peer's platform, life form, aggregate or environment process, whose attributes may come a few at a time.
type Entity struct {
	state                 federate.State
	named, typed, located bool

	damage, stance                   uint32
	immobilized, disarmed, concealed bool

	unit           string
	listed, silent int // an aggregate's entities
	cloud          cloud
}

// Read takes in an attribute. One that is malformed changes nothing.
func (e *Entity) Read(v Value) error {
	before, d, s := *e, fom.NewDecoder(v.Data), &e.state
	var err error
	switch v.Name {
	case Spatial:
		e.located, err = true, readSpatial(&d, s)
	case Articulations:
		err = readArticulations(&d, s)
	case "EntityIdentifier", "ProcessIdentifier":
		e.named, s.ID = true, readID(&d)
	case "EntityType", "Type":
		e.typed, s.Type = true, readType(&d)
	case "ForceIdentifier":
		s.Force = federate.ForceOf(d.Octet())
	case "Marking":
		d.Octet()
		copy(s.Marking[:], d.Octets(len(s.Marking)))
	case "DamageState":
		e.damage = d.Uint32()
	case "Immobilized":
		e.immobilized = d.Octet() != 0
	case "FirePowerDisabled":
		e.disarmed = d.Octet() != 0
	case "IsConcealed":
		e.concealed = d.Octet() != 0
	case "StanceCode":
		e.stance = d.Uint32()
	case "AggregateMarking":
		d.Octet()
		e.unit = federate.Text(d.Octets(aggregateMarking))
	case "EntityIdentifiers":
		e.listed = int(min(d.Uint32(), uint32(d.Left())))
	case "SilentEntities":
		e.silent = readSilent(&d)
	case "EnvironmentRecData":
		e.located = e.cloud.read(&d)
	case "EnvironmentProcessActive":
		e.cloud.stopped = d.Octet() == 0
	}
	if err == nil {
		err = d.Err()
	}
	if err != nil {
		*e = before
		return fmt.Errorf("%s: %w", v.Name, err)
	}
	return nil
}

func readSpatial(d *fom.Decoder, s *federate.State) error {
	m := federate.Motion{Algorithm: federate.Algorithm(d.Octet())}
	if d.Err() == nil && (m.Algorithm < federate.Static || m.Algorithm > federate.FVB) {
		return fmt.Errorf("there is no dead-reckoning algorithm %d", m.Algorithm)
	}
	m.Position, s.Frozen = readLocation(d), d.Octet() != 0
	angles := readVector(d)
	m.Orientation = geo.Euler{Psi: geo.Angle(angles.X), Theta: geo.Angle(angles.Y), Phi: geo.Angle(angles.Z)}
	if m.Algorithm.Moves() {
		m.Velocity = readVector(d)
	}
	if m.Algorithm.Accelerates() {
		m.Acceleration = readVector(d)
	}
	if m.Algorithm.Rotates() {
		m.AngularVelocity = readVector(d)
	}
	s.Motion = m
	return nil
}

func readArticulations(d *fom.Decoder, s *federate.State) error {
	if d.Left()%articulationSize != 0 {
		return errors.New("it is not whole parts of 20 bytes with no count before them; the sender may use the RPR FOM 3.0")
	}
	s.Turreted, s.Turret, s.TurretRate, s.Gun = false, 0, 0, 0
	for d.Left() > 0 {
		d.Octets(4) // the count of changes, and what it is attached to
		if kind, part, metric, value := d.Uint32(), d.Uint32(), d.Uint32(), geo.Angle(d.Float32()); kind == articulatedPart {
			switch part + metric {
			case pdu.PrimaryTurret + pdu.Azimuth:
				s.Turreted, s.Turret = true, value
			case pdu.PrimaryTurret + pdu.AzimuthRate:
				s.TurretRate = value
			case pdu.PrimaryGun + pdu.Elevation:
				s.Gun = value
			}
		}
	}
	return nil
}

// readSilent counts the entities that an aggregate holds and does not publish.
func readSilent(d *fom.Decoder) (count int) {
	for d.Left() > 0 {
		count += int(d.Uint16())
		appearances := int(d.Uint16())
		readType(d)
		d.Octets(4 * appearances)
	}
	return count
}

// Known reports whether enough has come to show the entity.
func (e *Entity) Known() bool { return e.named && e.typed && e.located }

// ID returns the entity's identifier, and whether that has come.
func (e *Entity) ID() (federate.ID, bool) { return e.state.ID, e.named }

// State returns what has come so far.
func (e *Entity) State() federate.State {
	s := e.state
	if s.SetPosture(e.stance, e.concealed); e.damage == destroyed {
		s.Damage = cgf.Destroyed
	} else if s.Type.Kind != federate.KindLifeForm {
		s.Damage = cgf.MobilityKill*cgf.Damage(boolean(e.immobilized)) | cgf.FirepowerKill*cgf.Damage(boolean(e.disarmed))
	}
	return s
}

// Aggregate is State for an aggregate.
func (e *Entity) Aggregate() federate.Aggregate {
	s := &e.state
	return federate.Aggregate{
		ID: s.ID, Name: e.unit, Force: s.Force, Type: s.Type, Strength: e.listed + e.silent,
		Position: s.Motion.Position, Orientation: s.Motion.Orientation, Velocity: s.Motion.Velocity,
	}
}
