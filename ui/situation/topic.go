package situation

import (
	"cmp"
	"image/color"
	"strings"

	"fyne.io/fyne/v2/theme"
	"github.com/rivo/uniseg"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/ui/text"
)

// Topic is a group of events that the log can be filtered by.
type Topic uint8

// The topics. From Shots on they come in floods, and are shown only when asked for.
const (
	Alerts Topic = iota
	Combat
	Doctrine
	Orders
	Exercise
	Shots
	Contacts
)

var topicNames = [...]string{
	text.Key("Alerts"), text.Key("Combat"), text.Key("Doctrine"), text.Key("Orders"), text.Key("Exercise"), text.Key("Shots"), text.Key("Contacts"),
}

var kinds = map[cgf.EventKind]struct {
	topic Topic
	name  string
}{
	cgf.Alert:        {Alerts, text.Key("Alert")},
	cgf.ScriptError:  {Alerts, text.Key("Script error")},
	cgf.Damaged:      {Combat, text.Key("Loss")},
	cgf.Repaired:     {Combat, text.Key("Repaired")},
	cgf.FiredOn:      {Combat, text.Key("Under fire")},
	cgf.AirAttack:    {Combat, text.Key("Air attack")},
	cgf.Shelled:      {Combat, text.Key("Shelled")},
	cgf.LowSupplies:  {Combat, text.Key("Running low")},
	cgf.Broken:       {Combat, text.Key("Broke")},
	cgf.Rallied:      {Combat, text.Key("Rallied")},
	cgf.Succeeded:    {Combat, text.Key("New leader")},
	cgf.Eliminated:   {Combat, text.Key("Wiped out")},
	cgf.Transition:   {Doctrine, text.Key("State")},
	cgf.Decision:     {Doctrine, text.Key("Decision")},
	cgf.Log:          {Doctrine, text.Key("Log")},
	cgf.Ordered:      {Orders, text.Key("Order")},
	cgf.Done:         {Orders, text.Key("Tasks done")},
	cgf.Failed:       {Orders, text.Key("Gave up")},
	cgf.Triggered:    {Exercise, text.Key("Trigger")},
	cgf.Objective:    {Exercise, text.Key("Objective")},
	cgf.Intervention: {Exercise, text.Key("Controller")},
	cgf.Bookmark:     {Exercise, text.Key("Bookmark")},
	cgf.Ended:        {Exercise, text.Key("Result")},
	cgf.Fired:        {Shots, text.Key("Shot")},
	cgf.Stance:       {Shots, text.Key("Fire")},
	cgf.Detected:     {Contacts, text.Key("Contact")},
	cgf.Lost:         {Contacts, text.Key("Contact lost")},
}

// TopicOf returns an event's topic. It is false for one that the log leaves out.
func TopicOf(e *cgf.Event) (Topic, bool) {
	kind, ok := kinds[e.Kind]
	return kind.topic, ok
}

var (
	fates  = [...]string{text.Key("%s is intact"), text.Key("%s was immobilised"), text.Key("%s was disarmed"), text.Key("%s was destroyed")}
	levels = [...]string{text.Key("undetected"), text.Key("spotted"), text.Key("recognised"), text.Key("identified")}
)

// Describe returns an event's kind, and what else there is to say of it besides its time and its unit.
func (b *Board) Describe(e *cgf.Event) (kind, details string) {
	actor, target := b.Entity(e.Entity).Name, b.Entity(e.Target).Name
	what, why := e.Text, e.Reason
	switch e.Kind {
	case cgf.Damaged, cgf.Repaired:
		if what = text.F(fates[e.Damage], target); e.Shot != 0 {
			why = strings.TrimSuffix(b.weapon(e)+", "+actor, ", ")
		}
	case cgf.Fired:
		what = text.F("%s fired %s at %s", cmp.Or(actor, "?"), b.weapon(e), cmp.Or(target, text.T("an area")))
	case cgf.Detected:
		what = target + ", " + text.T(levels[e.Level])
	case cgf.Lost:
		what = target
	case cgf.Succeeded:
		what = actor
	case cgf.ScriptError:
		what, why = e.Source, e.Text
	}
	if what != "" && why != "" {
		what += ": "
	}
	return text.T(kinds[e.Kind].name), strings.Join(strings.Fields(what+why), " ")
}

func (b *Board) weapon(e *cgf.Event) string {
	if int(e.Weapon) >= len(b.catalog.Weapons) {
		return "?"
	}
	return b.catalog.Weapons[e.Weapon].Name
}

// UnitName returns the name of an event's unit, which is empty if it has none.
func (b *Board) UnitName(id cgf.UnitID) string {
	if id == 0 || int(id) > len(b.Roster().Units) {
		return ""
	}
	return b.Roster().Unit(id).Name
}

// Color returns the ink of a topic.
func (t Topic) Color() color.Color {
	switch t {
	case Alerts:
		return theme.Color(theme.ColorNameError)
	case Exercise:
		return theme.Color(theme.ColorNameSuccess)
	case Combat:
		return theme.Color(theme.ColorNameWarning)
	default:
		return theme.Color(theme.ColorNameForeground)
	}
}

// ForceColor returns the ink of a force, which reads on both light and dark.
func ForceColor(force cgf.Force) color.Color {
	switch force {
	case cgf.Friendly:
		return color.NRGBA{0x2f, 0x8a, 0xe0, 0xff}
	case cgf.Opposing:
		return color.NRGBA{0xe5, 0x53, 0x4b, 0xff}
	default:
		return color.NRGBA{0x3a, 0xa0, 0x55, 0xff}
	}
}

// Clip shortens words to a number of columns, of which a Chinese character takes two.
func Clip(words string, columns int) string {
	for letters := uniseg.NewGraphemes(words); letters.Next(); {
		if columns -= letters.Width(); columns < 0 {
			start, _ := letters.Positions()
			return words[:start] + "…"
		}
	}
	return words
}
