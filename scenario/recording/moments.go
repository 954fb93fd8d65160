package recording

import (
	"iter"

	"github.com/opfor/opfor/cgf"
)

// Moment is all that was recorded of one tick.
type Moment struct {
	Frame   *cgf.Frame
	Events  []cgf.Event
	Traffic []Datagram
}

// Moments yields every tick from one to another, both included, for putting back on a network. Each is valid until the next.
// Those whose frames are damaged are passed over.
func (a *Attempt) Moments(from, to cgf.Tick) iter.Seq[Moment] {
	return func(yield func(Moment) bool) {
		nextEvent, stopEvents := iter.Pull(a.Events(from, to))
		defer stopEvents()
		nextDatagram, stopTraffic := iter.Pull(a.Traffic(from, to))
		defer stopTraffic()
		event, moreEvents := nextEvent()
		datagram, moreTraffic := nextDatagram()
		player := a.Player()
		var m Moment
		for tick := from; tick <= min(to, a.End); tick++ {
			for m.Events = m.Events[:0]; moreEvents && event.Tick <= tick; event, moreEvents = nextEvent() {
				event.Weapon = a.reader.Weapon(event.Weapon).ID // in the catalogue, even if that is damaged
				m.Events = append(m.Events, *event)
			}
			for m.Traffic = m.Traffic[:0]; moreTraffic && datagram.Tick <= tick; datagram, moreTraffic = nextDatagram() {
				m.Traffic = append(m.Traffic, datagram)
			}
			var err error
			if m.Frame, err = player.Seek(a.reader.Time(tick)); err == nil && !yield(m) {
				return
			}
		}
	}
}
