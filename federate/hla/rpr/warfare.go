package rpr

import (
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/hla/fom"
)

// Shot writes a WeaponFire or a MunitionDetonation.
func (m *Message) Shot(s *federate.Shot) {
	if s.Detonation {
		m.begin("MunitionDetonation")
		m.location("DetonationLocation", s.Position)
		m.vector("FinalVelocityVector", s.Velocity)
		m.vector("RelativeDetonationLocation", s.Offset)
		m.octet("DetonationResultCode", uint8(s.Outcome))
	} else {
		m.begin("WeaponFire")
		m.location("FiringLocation", s.Position)
		m.vector("InitialVelocityVector", s.Velocity)
		m.float("FireControlSolutionRange", s.Range)
		m.uint32("FireMissionIndex", 0)
	}
	m.event(s.Event, s.Shooter)
	m.object("FiringObjectIdentifier", s.Shooter)
	m.object("TargetObjectIdentifier", s.Target)
	m.object("MunitionObjectIdentifier", s.Missile)
	m.entityType("MunitionType", s.Munition)
	m.uint16("WarheadType", uint16(s.Warhead))
	m.uint16("FuseType", s.Fuse())
	m.uint16("QuantityFired", s.Rounds)
	m.uint16("RateOfFire", s.RateOfFire())
}

func readShot(detonation bool, values []Value, names Names) (*federate.Shot, error) {
	s, where := &federate.Shot{Detonation: detonation, Rounds: 1}, "FiringLocation"
	if detonation {
		where = "DetonationLocation"
	}
	return s, each(values, func(name string, d *fom.Decoder) {
		switch name {
		case where:
			s.Position = readLocation(d)
		case "InitialVelocityVector", "FinalVelocityVector":
			s.Velocity = readVector(d)
		case "RelativeDetonationLocation":
			s.Offset = readVector(d)
		case "DetonationResultCode":
			s.Outcome = federate.Outcome(d.Octet())
		case "FireControlSolutionRange":
			s.Range = d.Float32()
		case "EventIdentifier":
			s.Event = readEvent(d, names)
		case "FiringObjectIdentifier":
			s.Shooter = names.ID(d.Terminated())
		case "TargetObjectIdentifier":
			s.Target = names.ID(d.Terminated())
		case "MunitionType":
			s.Munition = readType(d)
		case "WarheadType":
			s.Warhead = federate.Warhead(d.Uint16())
		case "QuantityFired":
			s.Rounds = d.Uint16()
		}
	}, where, "MunitionType")
}

// Collision writes a collision.
func (m *Message) Collision(c *federate.Collision) {
	const inelastic = 0
	m.begin("Collision")
	m.event(c.Event, c.Entity)
	m.object("IssuingObjectIdentifier", c.Entity)
	m.object("CollidingObjectIdentifier", c.Other)
	m.float("IssuingObjectMass", c.Mass)
	m.vector("IssuingObjectVelocityVector", c.Velocity)
	m.octet("CollisionType", inelastic)
	m.vector("CollisionLocation", c.Offset)
}

func readCollision(values []Value, names Names) (*federate.Collision, error) {
	c := new(federate.Collision)
	return c, each(values, func(name string, d *fom.Decoder) {
		switch name {
		case "EventIdentifier":
			c.Event = readEvent(d, names)
		case "IssuingObjectIdentifier":
			c.Entity = names.ID(d.Terminated())
		case "CollidingObjectIdentifier":
			c.Other = names.ID(d.Terminated())
		}
	}, "IssuingObjectIdentifier", "CollidingObjectIdentifier")
}

// step is how a step in resupply or repair is told.
type step struct {
	step     cgf.ServiceStep
	class    string
	from, to string // the parameters that name the parties
}

var steps = []step{
	{cgf.ResupplyRequested, "ServiceRequest", "RequestingObject", "ServicingObject"},
	{cgf.RepairRequested, "ServiceRequest", "RequestingObject", "ServicingObject"},
	{cgf.ResupplyOffered, "ResupplyOffer", "SupplyingObject", "ReceivingObject"},
	{cgf.ResupplyReceived, "ResupplyReceived", "ReceivingObject", "SupplyingObject"},
	{cgf.ResupplyCancelled, "ResupplyCancel", "ReceivingObject", "SupplyingObject"},
	{cgf.RepairCompleted, "RepairComplete", "RepairingObject", "ReceivingObject"},
	{cgf.RepairAccepted, "RepairResponse", "ReceivingObject", "RepairingObject"},
}

// The types of service.
const resupply, repair = 1, 2

// Service writes a step in resupply or repair.
func (m *Message) Service(s *federate.Service) {
	const allRepairs, repairEnded = 1, 1
	for _, told := range steps {
		if told.step == s.Step {
			m.begin(told.class)
			m.object(told.from, s.From)
			m.object(told.to, s.To)
		}
	}
	switch s.Step {
	case cgf.RepairRequested:
		m.octet("ServiceType", repair)
	case cgf.RepairCompleted:
		m.uint16("RepairType", allRepairs)
	case cgf.RepairAccepted:
		m.octet("RepairResultCode", repairEnded)
	case cgf.ResupplyRequested:
		m.octet("ServiceType", resupply)
		fallthrough
	case cgf.ResupplyOffered, cgf.ResupplyReceived:
		for _, supply := range s.Supplies {
			writeType(&m.e, supply.Type)
			m.e.Float32(supply.Quantity)
		}
		m.end("SuppliesData")
	}
}

func (told step) read(values []Value, names Names) (*federate.Service, error) {
	s := &federate.Service{Step: told.step}
	return s, each(values, func(name string, d *fom.Decoder) {
		switch name {
		case told.from:
			s.From = names.ID(d.Terminated())
		case told.to:
			s.To = names.ID(d.Terminated())
		case "ServiceType":
			if d.Octet() == repair {
				s.Step = cgf.RepairRequested
			}
		}
	}, told.from, told.to)
}

// ReadInteraction returns what an interaction of a class that Opfor subscribes to says: a *federate.Shot, *federate.Collision,
// *federate.Service or *federate.Request.
func ReadInteraction(class string, values []Value, names Names) (any, error) {
	switch class {
	case "WeaponFire", "MunitionDetonation":
		return readShot(class == "MunitionDetonation", values, names)
	case "Collision":
		return readCollision(values, names)
	}
	for _, told := range steps {
		if told.class == class {
			return told.read(values, names)
		}
	}
	return readRequest(class, values)
}
