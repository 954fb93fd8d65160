package federate

import (
	"fmt"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
)

// Steward does what exercise managers ask of our entities, and answers them. It reads the world, so it is for the goroutine that
// steps it. Start and Freeze are not its business.
type Steward struct {
	scene     Scene
	numbering *Numbering
	answer    func(Answer)

	drafts   map[ID]*draft // entities that have been created, but not yet described
	standing []standingQuery
	watches  []watch
}

// Ruling is what a request comes to.
type Ruling struct {
	Commands []cgf.Command // for the next tick
	Note     string        // for the controller and the record; empty if there is nothing to say
	Refresh  bool          // every entity's state is to be sent again
}

type standingQuery struct {
	Request
	next time.Time
}

// watch is a manager's wish to be told of a type of event, for one entity or all.
type watch struct {
	manager ID
	entity  cgf.EntityID
	event   uint32
}

// maxStanding bounds each of the steward's lists.
const maxStanding = 1000

// NewSteward returns a steward that gives its answers to a function, which may keep them.
func NewSteward(scene Scene, numbering *Numbering, answer func(Answer)) *Steward {
	return &Steward{scene: scene.agreed(), numbering: numbering, answer: answer, drafts: map[ID]*draft{}}
}

// Handle answers a request from an Inbox, and returns what the caller is to do about it.
func (s *Steward) Handle(w *cgf.World, r *Request) Ruling {
	a := Answer{Kind: r.Kind, From: r.To, To: r.From, Number: r.Number}
	if r.To.Number == All {
		a.From.Number = 0
	}
	e := s.local(w, r.To)
	if e != nil {
		delete(s.drafts, r.To)
	}
	var ruling Ruling
	switch r.Kind {
	case Comment, Report:
		return Ruling{Note: remark(r)}
	case Create:
		ruling = s.create(w, r, &a)
	case Remove:
		if a.Refused = e == nil && s.drafts[r.To] == nil; e != nil {
			ruling = Ruling{Commands: []cgf.Command{cgf.RemoveEntity{Entity: e.ID}}, Note: "removed " + nameOf(w, e.ID)}
		}
		delete(s.drafts, r.To)
	case Act:
		ruling = s.act(w, e, r, &a)
	case Query:
		s.stand(r)
		a.Data = s.read(w, e, r.Data)
	case Set:
		ruling = s.set(w, e, r, &a)
	}
	if s.answer(a); ruling.Note != "" {
		ruling.Note = fmt.Sprintf("peer %d:%d %s", r.From.Site, r.From.Application, ruling.Note)
	}
	return ruling
}

// local returns the entity of ours that has an ID, or nil.
func (s *Steward) local(w *cgf.World, id ID) *cgf.Entity {
	if e := w.Entity(s.numbering.entity(id)); e != nil && !e.Remote {
		return e
	}
	return nil
}

func infoOf(w *cgf.World, id cgf.EntityID) *cgf.EntityInfo {
	entities := w.Frame().Roster.Entities
	if i := int(id) - 1; i >= 0 && i < len(entities) && entities[i].ID == id {
		return &entities[i]
	}
	if i := slices.IndexFunc(entities, func(info cgf.EntityInfo) bool { return info.ID == id }); i >= 0 {
		return &entities[i]
	}
	return nil
}

func nameOf(w *cgf.World, id cgf.EntityID) string { return infoOf(w, id).Name }

// The types of event that are reported. An action of the same number asks for them.
const (
	outOfAmmunition = iota + 2
	killed
	damaged
	immobilised
	disarmed
	outOfFuel
)

var eventNames = map[uint32]string{
	outOfAmmunition: "is out of ammunition", killed: "was killed", damaged: "was damaged", immobilised: "cannot move", disarmed: "cannot fire",
	outOfFuel: "is out of fuel",
}

// remark puts a comment or an event report in words.
func remark(r *Request) string {
	const longest = 500 // characters
	if r.Kind == Report {
		if name, known := eventNames[r.Code]; known {
			return fmt.Sprintf("peer %v reports that it %s", r.From, name)
		}
		return fmt.Sprintf("peer %v reports event %d", r.From, r.Code)
	}
	return fmt.Sprintf("peer %v says: %.*s", r.From, longest, r.Text())
}

// The other actions that are carried out.
const (
	stationResupply  = 13
	tailgateResupply = 14
	dismount         = 19
	statusRequest    = 23
	sendState        = 24
	reconstitute     = 25
	teleport         = 35
)

// act carries out an action on an entity's unit, or with no entity on all of ours.
func (s *Steward) act(w *cgf.World, e *cgf.Entity, r *Request, a *Answer) (ruling Ruling) {
	if a.Refused = e == nil && r.To.Number != 0 && r.To.Number != All; a.Refused {
		return ruling
	}
	each := func(done string, commands func(cgf.UnitID) []cgf.Command) Ruling {
		roster := &w.Frame().Roster
		if e != nil {
			return Ruling{Commands: commands(e.Unit), Note: done + " " + roster.Unit(e.Unit).Name}
		}
		for _, unit := range roster.Units {
			if unit.Parent == 0 {
				ruling.Commands = append(ruling.Commands, commands(unit.ID)...)
			}
		}
		ruling.Note = done + " every unit"
		return ruling
	}
	switch {
	case r.Code >= outOfAmmunition && r.Code <= outOfFuel:
		wish := watch{r.From, s.numbering.entity(r.To), r.Code}
		if !slices.Contains(s.watches, wish) {
			if a.Refused = len(s.watches) == maxStanding; !a.Refused {
				s.watches = append(s.watches, wish)
			}
		}
	case r.Code == stationResupply || r.Code == tailgateResupply:
		return each("resupplied", func(u cgf.UnitID) []cgf.Command { return []cgf.Command{cgf.Refill{Unit: u}} })
	case r.Code == reconstitute:
		return each("reconstituted", func(u cgf.UnitID) []cgf.Command { return []cgf.Command{cgf.Revive{Unit: u}, cgf.Refill{Unit: u}} })
	case r.Code == dismount && e != nil:
		return each("ordered a dismount of", func(u cgf.UnitID) []cgf.Command {
			return []cgf.Command{cgf.Order{Unit: u, Tasks: []cgf.Task{{Kind: cgf.Dismount}}, Reason: "an exercise manager asked"}}
		})
	case r.Code == statusRequest:
		a.Data = s.read(w, e, statusData)
	case r.Code == sendState:
		ruling.Refresh = true
	case r.Code == teleport && e != nil:
		ruling = s.set(w, e, r, a)
		a.Refused = len(ruling.Commands) == 0
	default:
		a.Refused = true
	}
	return ruling
}

// stand keeps a query that is to be answered again and again, in place of any with its number.
func (s *Steward) stand(r *Request) {
	s.standing = slices.DeleteFunc(s.standing, func(q standingQuery) bool { return q.From == r.From && q.Number == r.Number })
	if r.Interval > 0 && len(s.standing) < maxStanding {
		s.standing = append(s.standing, standingQuery{*r, time.Now().Add(r.Interval)})
	}
}

// Observe answers the standing queries that are due, and reports those of a tick's events that managers asked for.
func (s *Steward) Observe(w *cgf.World, events []cgf.Event) {
	for i := range s.standing {
		if q := &s.standing[i]; time.Until(q.next) <= 0 {
			q.next = time.Now().Add(q.Interval)
			s.answer(Answer{Kind: Query, From: q.To, To: q.From, Number: q.Number, Data: s.read(w, s.local(w, q.To), q.Data)})
		}
	}
	if len(s.watches) == 0 {
		return
	}
	for i := range events {
		switch e := &events[i]; {
		case e.Remote:
		case e.Kind == cgf.Damaged:
			s.report(e.Target, damaged, true)
			s.report(e.Target, killed, e.Damage == cgf.Destroyed)
			s.report(e.Target, immobilised, !e.Damage.Moves())
			s.report(e.Target, disarmed, !e.Damage.Fires())
		case e.Kind == cgf.LowSupplies:
			for _, member := range w.View(e.Unit).Members() {
				s.report(member, outOfAmmunition, e.Text == "ammunition")
				s.report(member, outOfFuel, e.Text == "fuel")
			}
		}
	}
}

func (s *Steward) report(entity cgf.EntityID, event uint32, happened bool) {
	for _, wish := range s.watches {
		if happened && wish.event == event && (wish.entity == 0 || wish.entity == entity) {
			if from := s.numbering.known(entity); from != (ID{}) {
				s.answer(Answer{Kind: Report, From: from, To: wish.manager, Number: event})
			}
		}
	}
}
