package federate

import "github.com/opfor/opfor/cgf"

// Audience is a protocol's encoder. What it is given is valid during the call.
type Audience interface {
	Shot(*Shot)
	Collision(*Collision)
	Service(*Service)
	State(*State) // of a platform, a life form or a missile in flight
	Emitter(*Emitter)
	Transponder(*Transponder)
	Radio(*Radio)
	Screen(*Screen)
	Aggregate(*Aggregate)
}

// Tell gives an audience all that a frame and its events make due, with causes before their effects, and entities before what is
// fitted to them. An empty frame takes everything off the network.
func (p *Publisher) Tell(to Audience, frame *cgf.Frame, events []cgf.Event, at Moment) {
	for shot := range p.Shots(frame, events, at.Rate) {
		to.Shot(shot)
	}
	p.tellEncounters(to, frame, events, at.Rate)
	for state := range p.States(frame, at) {
		to.State(state)
	}
	p.tellMissiles(to, frame, at)
	p.tellFittings(to, frame, at)
	p.tellScreens(to, frame, at)
	p.tellAggregates(to, frame, at)
}

// Tells reports whether an event is of a kind that Tell passes on.
func Tells(e *cgf.Event) bool { return isShot(e) || e.Kind == cgf.Collided || e.Kind == cgf.Serviced }
