package interchange

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain/geo"
)

var nowhere = pose{at: r2.Vec{X: math.NaN(), Y: math.NaN()}}

// tag returns an element with those children that are not nil, or nil if there are none.
func tag(name string, children ...*element) *element {
	if children = slices.DeleteFunc(children, func(e *element) bool { return e == nil }); len(children) == 0 {
		return nil
	}
	return &element{XMLName: xml.Name{Local: name}, Children: children}
}

// leaf returns an element with a value, or nil for an empty one.
func leaf(name, value string) *element {
	if value == "" {
		return nil
	}
	return &element{XMLName: xml.Name{Local: name}, Text: value}
}

// WriteMSDL writes the force as SISO-STD-007, with the DIS types of NETN.
func (x *Export) WriteMSDL(w io.Writer) error {
	x.count()
	led := make([]bool, len(x.units)+1)
	for i := range x.units {
		led[x.units[i].Parent] = true
	}
	var sides, units, items, graphics []*element
	for i := range x.sides {
		sides = append(sides, x.sideElement(cgf.SideID(i)))
	}
	for i := range x.units {
		u := &x.units[i]
		if u.tally == (symbol.Tally{}) {
			continue
		}
		// What came in as an item of equipment goes out as one.
		if icon, err := symbol.Parse(u.Symbol); err == nil && !icon.Unit && len(u.members) == 1 && !led[u.ID] {
			items = append(items, x.itemElement(u, &u.members[0], true))
			continue
		}
		units = append(units, x.unitElement(u))
		for j := range u.members {
			items = append(items, x.itemElement(u, &u.members[j], false))
		}
	}
	for _, g := range x.graphics {
		graphics = append(graphics, x.graphicElement(g))
	}
	root := tag("MilitaryScenario",
		tag("ScenarioID", leaf("modelID:name", x.name), leaf("modelID:type", "Scenario"), leaf("modelID:version", "1"),
			leaf("modelID:modificationDate", time.Now().UTC().Format(time.DateOnly)), leaf("modelID:securityClassification", "Not stated"),
			leaf("modelID:description", cmp.Or(x.description, x.name)),
			tag("modelID:poc", leaf("modelID:pocType", "Not stated"), leaf("modelID:pocEmail", "Not stated"))),
		tag("Options", leaf("MSDLVersion", "MSDL Standard Nov 2008")),
		tag("Environment", leaf("ScenarioTime", when(!x.time.IsZero(), x.time.UTC().Format(time.RFC3339)))),
		tag("ForceSides", sides...), tag("Organizations", tag("Units", units...), tag("Equipment", items...)), tag("TacticalGraphics", graphics...))
	root.Attrs = []xml.Attr{
		{Name: xml.Name{Local: "xmlns"}, Value: "urn:sisostds:scenario:military:data:draft:msdl:1"},
		{Name: xml.Name{Local: "xmlns:modelID"}, Value: "http://www.sisostds.org/schemas/modelID"},
	}
	text, err := xml.MarshalIndent(root, "", " ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (x *Export) sideElement(id cgf.SideID) *element {
	var associations []*element
	for i, other := range x.sides {
		relationship := "NEUTRL"
		if force := x.sides[id].Force; force.Hostile(other.Force) {
			relationship = "HO"
		} else if force == other.Force {
			relationship = "FR"
		}
		if cgf.SideID(i) != id {
			associations = append(associations, tag("Association", leaf("AffiliateHandle", x.sideHandle(cgf.SideID(i))), leaf("Relationship", relationship)))
		}
	}
	return tag("ForceSide", leaf("ObjectHandle", x.sideHandle(id)), leaf("ForceSideName", x.sides[id].Name), tag("Associations", associations...))
}

// letters returns the 15-letter code of a symbol, with what it can of the code that was imported.
func letters(own symbol.Symbol, imported string) string {
	icon, err := symbol.Parse(imported)
	if err != nil {
		return own.Letters()
	}
	icon.Force, icon.Suspected, icon.Damage, icon.Echelon = own.Force, false, own.Damage, own.Echelon
	code := icon.Letters()
	if len(imported) == len(code) {
		return imported[:1] + code[1:2] + imported[2:3] + code[3:4] + imported[4:]
	}
	return code
}

func (x *Export) unitElement(u *posted) *element {
	relation := tag("ForceRelation", leaf("ForceRelationChoice", "FORCE_SIDE"), tag("ForceRelationData", leaf("ForceSideHandle", x.sideHandle(u.Side))))
	if u.Parent != 0 {
		relation = tag("ForceRelation", leaf("ForceRelationChoice", "UNIT"), tag("ForceRelationData", tag("CommandRelation",
			leaf("CommandingSuperiorHandle", x.unitHandle(&x.units[u.Parent-1])), leaf("CommandRelationshipType", "ORGANIC"))))
	}
	var formation *element
	if u.formation != cgf.DefaultFormation {
		formation = tag("OwnFormation", leaf("FormationLocationType", "LEAD_ELEMENT"), leaf("FormationChoice", "GROUND"),
			tag("FormationData", leaf("GroundFormationType", strings.ToUpper(strings.ReplaceAll(u.formation.String(), "-", "_")))))
	}
	// A platform's type on a mere commander would be read as a vehicle that it does not have.
	name, typed := x.ownName(u), u.dis != catalog.EntityType{} && (len(u.members) > 0 || !isEntity(u.dis))
	return tag("Unit", leaf("ObjectHandle", x.unitHandle(u)),
		leaf("SymbolIdentifier", letters(symbol.OfUnit(x.sides[u.Side].Force, u.tally.Role(), u.Echelon), u.Symbol)), leaf("Name", name),
		tag("UnitSymbolModifiers", leaf("Echelon", when(u.Echelon != catalog.NoEchelon, strings.ToUpper(u.Echelon.String()))), leaf("UniqueDesignation", fmt.Sprintf("%.21s", name))),
		x.disposition(u.pose, formation), tag("Relations", relation), leaf("EntityType", when(typed, u.dis.String())))
}

// itemElement writes a unit's member, which may stand alone for the unit itself.
func (x *Export) itemElement(u *posted, m *member, alone bool) *element {
	icon := symbol.OfEquipment(x.sides[u.Side].Force, m.Equipment)
	icon.Damage = m.damage
	id, name, code, dis, owner := x.memberHandle(u, m), x.ownName(u)+"/"+strconv.Itoa(m.number), icon.Letters(), m.DIS, u.ID
	if alone {
		id, name, code, dis, owner = x.unitHandle(u), x.ownName(u), letters(icon, u.Symbol), cmp.Or(u.dis, m.DIS), u.Parent
	}
	holder := tag("HoldingOrganization", leaf("OwnerChoice", "FORCE_SIDE"), tag("OwnerData", leaf("ForceOwnerHandle", x.sideHandle(u.Side))))
	if owner != 0 {
		holder = tag("HoldingOrganization", leaf("OwnerChoice", "UNIT"), tag("OwnerData", leaf("UnitOwnerHandle", x.unitHandle(&x.units[owner-1]))))
	}
	return tag("EquipmentItem", leaf("ObjectHandle", id), leaf("SymbolIdentifier", code), leaf("Name", name),
		tag("EquipmentSymbolModifiers", leaf("Quantity", "1"), leaf("CombatEffectiveness", when(m.damage != cgf.Intact, "RED")),
			leaf("UniqueDesignation", fmt.Sprintf("%.21s", name)), leaf("EquipmentType", m.Name)),
		x.disposition(m.pose, nil), tag("Relations", holder), leaf("EntityType", dis.String()))
}

func (x *Export) disposition(p pose, formation *element) *element {
	if math.IsNaN(p.at.X) {
		return nil
	}
	place := x.chart.Place(geo.Raised(p.at, 0))
	heading := math.Mod(math.Round((p.heading+place.Convergence()).Compass()*10)/10, 360)
	return tag("Disposition", x.location(p.at, p.height), leaf("DirectionOfMovement", fmt.Sprint(heading)), formation)
}

func (x *Export) location(p r2.Vec, height float64) *element {
	at := x.chart.Unproject(p)
	return tag("Location", leaf("CoordinateChoice", "GDC"), tag("CoordinateData", tag("GDC",
		leaf("Latitude", fmt.Sprintf("%.6f", at.Lat)), leaf("Longitude", fmt.Sprintf("%.6f", at.Lon)), leaf("ElevationAGL", fmt.Sprintf("%.0f", height)))))
}

// graphicForms holds the code of a plain graphic of each shape, and the element for its name.
var graphicForms = map[scenario.Shape]struct{ code, modifiers string }{
	scenario.Point: {"G-GPGPP-------X", "PointSymbolModifiers"},
	scenario.Line:  {"G-GPGLP-------X", "LineSymbolModifiers"},
	scenario.Area:  {"G-GPGAG-------X", "AreaSymbolModifiers"},
}

func (x *Export) graphicElement(g scenario.Graphic) *element {
	form := graphicForms[g.Shape]
	if len(g.Symbol) == len(form.code) {
		form.code = g.Symbol
	}
	var anchors []*element
	for _, p := range g.Points {
		anchors = append(anchors, tag("AnchorPoint", leaf("AnchorChoice", "COORDINATE"), tag("AnchorData", x.location(p, 0))))
	}
	return tag("TacticalGraphic", leaf("ObjectHandle", handle(cmp.Or(g.Identity, "graphic/"+g.Name))), leaf("SymbolIdentifier", form.code),
		tag("AnchorPoints", anchors...), tag("SymbolClassData", tag(form.modifiers, leaf("UniqueDesignation", g.Name))))
}
