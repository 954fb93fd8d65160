package interchange

import (
	"cmp"
	"strings"

	"github.com/opfor/opfor/scenario"
)

func (s *Source) readC2SIM(body *element) {
	s.Format = "C2SIM"
	s.setStart(body.child("ScenarioSetting").text("IsoDateTime"))
	for _, e := range body.all("ForceSide") {
		side := &side{id: e.child("UUID").value(), name: e.child("Name").value()}
		for _, relation := range e.all("ForceSideRelation") {
			if strings.EqualFold(relation.text("HostilityStatusCode"), "HO") {
				side.enemies = append(side.enemies, relation.text("OtherSide"))
			}
		}
		s.sides = append(s.sides, side)
	}

	superiors := map[string]string{} // from lists of subordinates, which some systems give instead
	for _, entity := range body.all("Entity") {
		e := entity.described()
		switch {
		case e == nil:
			s.dropf("an entity with no name, identifier or state")
		case entity.find("ActorEntity") != nil:
			u := s.readActor(e, entity.find("CollectiveEntity") == nil && !e.is("Unit"))
			for _, subordinate := range e.all("Subordinate") {
				superiors[subordinate.value()] = u.Identity
			}
		case entity.find("MapGraphic") != nil:
			g := graphic{name: e.child("Name").value(), shape: scenario.Line}
			g.Identity, g.Symbol = e.child("UUID").value(), e.text("APP6C-SIDC")
			if entity.find("TacticalArea") != nil {
				g.shape = scenario.Area
			}
			var err error
			g.points, err = positions(e.all("Location"))
			s.addGraphic(g, err)
		default:
			s.dropf("%s: <%s> is neither an actor nor a graphic", e.child("Name").value(), e.XMLName.Local)
		}
	}
	for _, u := range s.units {
		if u.parentRef == "" && u.Identity != "" {
			u.parentRef = superiors[u.Identity]
		}
	}
	s.dropCount(len(body.all("SystemEntityList")), "lists of which system simulates what")
	s.dropCount(len(body.all("Action"))+len(body.all("PlanPhaseReference")), "actions and plan phases")
}

// described returns the element that describes an entity, within those that only name its classes.
func (e *element) described() *element {
	for e != nil && e.child("UUID") == nil && e.child("Name") == nil && e.child("CurrentState") == nil {
		if len(e.Children) == 0 {
			return nil
		}
		e = e.Children[0]
	}
	return e
}

func (s *Source) readActor(e *element, item bool) *unit {
	u := s.add(e.child("UUID").value(), cmp.Or(e.child("Name").value(), e.text("Marking")), item)
	descriptor := e.child("EntityDescriptor")
	// The identifier of all zeros stands for nobody.
	if u.sideRef = descriptor.text("Side"); strings.Trim(descriptor.text("Superior"), "0-") != "" {
		u.parentRef = descriptor.text("Superior")
	}
	s.setSymbol(u, cmp.Or(e.text("APP6C-SIDC"), e.text("APP6-SIDC"), e.text("SIDC")))
	s.setEchelon(u, e.text("EchelonCode"))
	s.setDIS(u, cmp.Or(e.find("SISOEntityType"), e.find("DISEntityType")).entityType())
	u.kind = e.text("EntityTypeName")
	state := e.child("CurrentState")
	s.locate(u, state.find("Location"))
	s.setFacing(u, state.text("HeadingAngle"))
	if status := state.text("OperationalStatusCode"); status != "" && status != "FullyOperational" {
		s.dropf("%s: it is %s, and starts at full strength", u.name, status)
	}
	return u
}
