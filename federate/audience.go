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

// audiences tells several wires the same.
type audiences []Wire

func tellAll[T any](all audiences, tell func(Audience, *T), news *T) {
	for _, a := range all {
		tell(a, news)
	}
}

func (all audiences) Shot(s *Shot)               { tellAll(all, Audience.Shot, s) }
func (all audiences) Collision(c *Collision)     { tellAll(all, Audience.Collision, c) }
func (all audiences) Service(s *Service)         { tellAll(all, Audience.Service, s) }
func (all audiences) State(s *State)             { tellAll(all, Audience.State, s) }
func (all audiences) Emitter(e *Emitter)         { tellAll(all, Audience.Emitter, e) }
func (all audiences) Transponder(t *Transponder) { tellAll(all, Audience.Transponder, t) }
func (all audiences) Radio(r *Radio)             { tellAll(all, Audience.Radio, r) }
func (all audiences) Screen(s *Screen)           { tellAll(all, Audience.Screen, s) }
func (all audiences) Aggregate(a *Aggregate)     { tellAll(all, Audience.Aggregate, a) }
