package interchange

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
)

func (s *Source) readMSDL(root *element) {
	s.Format = "MSDL"
	s.name, s.description = root.child("ScenarioID", "name").value(), root.child("ScenarioID", "description").value()
	s.setStart(root.child("Environment", "ScenarioTime").value())
	s.strangers("the scenario", root, "ScenarioID", "Options", "Environment", "ForceSides", "Organizations", "Overlays", "Installations",
		"TacticalGraphics", "MOOTWGraphics", "Deployment")

	for _, e := range root.child("ForceSides").all("ForceSide") {
		id, name, allegiance := e.text("ObjectHandle"), e.text("ForceSideName"), e.text("AllegianceHandle")
		if allegiance != "" && !strings.EqualFold(allegiance, id) {
			s.addHeading(id, name).parentRef = allegiance // a force, within a side
			continue
		}
		side := &side{id: id, name: name}
		for _, association := range e.all("Association") {
			if strings.EqualFold(association.text("Relationship"), "HO") {
				side.enemies = append(side.enemies, association.text("AffiliateHandle"))
			}
		}
		s.sides = append(s.sides, side)
	}

	organizations := root.child("Organizations")
	s.strangers("the organizations", organizations, "Units", "Equipment")
	s.strangers("the units", organizations.child("Units"), "Unit")
	s.strangers("the equipment", organizations.child("Equipment"), "EquipmentItem")
	for _, e := range organizations.all("Unit") {
		s.readMSDLUnit(e, false)
	}
	for _, e := range organizations.all("EquipmentItem") {
		s.readMSDLUnit(e, true)
	}
	for _, e := range root.all("TacticalGraphic") {
		s.readMSDLGraphic(e)
	}
	s.dropCount(len(organizations.all("Speed"))+len(organizations.all("FormationSpacing")), "speeds and spacings")
	s.dropCount(len(root.child("Installations").children()), "installations")
	s.dropCount(len(root.child("MOOTWGraphics").children()), "MOOTW graphics")
	s.dropCount(len(root.child("Deployment").children()), "federates of the deployment")
	s.dropCount(len(root.child("Environment", "ScenarioWeather").children()), "weather reports")
}

func (s *Source) readMSDLUnit(e *element, item bool) {
	u := s.add(e.child("ObjectHandle").value(), cmp.Or(e.child("Name").value(), e.text("UniqueDesignation")), item)
	s.strangers(u.name, e, "ObjectHandle", "SymbolIdentifier", "Name", "UnitSymbolModifiers", "EquipmentSymbolModifiers",
		"Disposition", "Relations", "Model", "EntityType", "Holdings")
	s.setSymbol(u, e.text("SymbolIdentifier"))
	s.setEchelon(u, e.text("Echelon"))
	s.setCount(u, e.child("EquipmentSymbolModifiers", "Quantity").value())
	s.setDIS(u, e.child("EntityType").entityType())
	u.kind = e.text("EquipmentType")
	if state := strings.ToUpper(e.text("CombatEffectiveness")); state != "" && state != "GREEN" {
		s.dropf("%s: its effectiveness is %s, and it starts at full strength", u.name, state)
	}

	relations := e.child("Relations")
	u.sideRef = cmp.Or(relations.text("ForceSideHandle"), relations.text("ForceOwnerHandle"))
	u.parentRef = cmp.Or(relations.text("CommandingSuperiorHandle"), relations.text("UnitOwnerHandle"), u.sideRef, relations.text("OrganicSuperiorHandle"))

	disposition := e.child("Disposition")
	s.strangers(u.name, disposition, "Location", "DirectionOfMovement", "Speed", "FormationPosition", "OwnFormation")
	s.locate(u, disposition.child("Location"))
	s.setFacing(u, cmp.Or(disposition.text("DirectionOfMovement"), disposition.text("FormationOrientation")))
	if word := disposition.text("GroundFormationType"); word != "" {
		var formation cgf.Formation
		if formation.UnmarshalText([]byte(word)) == nil {
			u.formation = formation.String()
		} else if !strings.EqualFold(word, "none") {
			s.dropf("%s: there is no formation like %s", u.name, word)
		}
	}
	for _, held := range e.all("Holding") {
		if count, _ := strconv.ParseFloat(held.text("OnHandQuantity"), 64); count >= 1 {
			u.holdings = append(u.holdings, holding{cmp.Or(held.text("NSN_Name"), held.text("NSN_Code")), int(min(count, scenario.MaxEntities))})
		}
	}
}

// entityType returns a DIS type that is written as one text, or as an element for each part.
func (e *element) entityType() string {
	if len(e.children()) == 0 {
		return e.value()
	}
	var parts []string
	for _, name := range []string{"Kind", "Domain", "Country", "Category", "SubCategory", "Specific", "Extra"} {
		parts = append(parts, cmp.Or(e.text("DIS"+name), e.text(name), e.text("Entity"+name), e.text(name+"Code"), "0"))
	}
	return strings.Join(parts, ".")
}

func (s *Source) readMSDLGraphic(e *element) {
	g := graphic{name: cmp.Or(e.child("Name").value(), e.text("UniqueDesignation"), e.text("UniqueDesignation1")), shape: scenario.Line}
	g.Identity, g.Symbol = e.child("ObjectHandle").value(), e.text("SymbolIdentifier")
	// In a general graphic's code, the second letter of the function is P, L or A.
	coded := len(g.Symbol) > 5 && g.Symbol[2] == 'G' && g.Symbol[5] == 'A'
	if e.find("AreaSymbolModifiers") != nil || coded && e.find("LineSymbolModifiers") == nil {
		g.shape = scenario.Area
	}
	var err error
	g.points, err = positions(e.all("CoordinateData"))
	s.addGraphic(g, err)
}
