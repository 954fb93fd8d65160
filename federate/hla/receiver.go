package hla

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rpr"
)

// receiver takes the RTI's callbacks, for one session.
type receiver struct {
	*session
	f    *Federate
	link *federate.Link

	peers      map[fedpro.Object]*peerObject
	clocks     map[federate.ID]*federate.PeerClock // by site and application
	unnumbered uint32                              // objects that came with no ID
	values     []rpr.Value
}

func newReceiver(f *Federate, s *session) *receiver {
	return &receiver{session: s, f: f, link: f.link, peers: map[fedpro.Object]*peerObject{}, clocks: map[federate.ID]*federate.PeerClock{}}
}

// run hears until the session fails or the context ends. A replay subscribes to nothing.
func (r *receiver) run(ctx context.Context, out *sender) error {
	if r.link.Remotes != nil {
		if err := r.subscribe(ctx); err != nil {
			return err
		}
	}
	for {
		callbacks, err := r.Next(ctx)
		if err != nil {
			return err
		}
		now := r.link.Clock.Now()
		for _, callback := range callbacks {
			err := r.take(ctx, callback, now, out)
			if refusal, ok := errors.AsType[*fedpro.Exception](err); ok {
				r.refused(refusal)
			} else if err != nil {
				return err
			}
		}
	}
}

func (r *receiver) take(ctx context.Context, callback fedpro.Callback, now time.Duration, out *sender) error {
	switch c := callback.(type) {
	case fedpro.Reflected:
		r.reflect(&c, now)
	case fedpro.Received:
		r.interaction(&c, now)
	case fedpro.Discovered:
		return r.discover(&c)
	case fedpro.Removed:
		r.remove(c.Object, now, 0)
	case fedpro.ValuesWanted:
		if ours, has := out.owned.Load(c.Object); has {
			r.f.provide(ours.(*object))
		}
	case fedpro.NameReserved:
		select {
		case out.reserved <- c:
		default: // more answers than questions
		}
	case fedpro.Refused:
		if c.Err.Service == "ReserveObjectInstanceName" {
			return fmt.Errorf("it would not reserve an object's name: %v", c.Err.Name) // and so the sender would wait for ever
		}
		return c.Err
	case fedpro.Expelled:
		return errors.New("it dropped this federate: " + c.Reason)
	default:
		return r.oblige(ctx, callback)
	}
	return nil
}

// oblige answers what other federates would otherwise wait on for ever.
func (r *receiver) oblige(ctx context.Context, callback fedpro.Callback) error {
	switch c := callback.(type) {
	case fedpro.SyncAnnounced:
		r.link.Alerts.Addf("achieved the federation's sync point %.80q", c.Label)
		return r.AchieveSyncPoint(ctx, c.Label, true)
	case fedpro.RestoreBegun:
		r.f.hold(true)
	case fedpro.Saved, fedpro.Restored:
		r.f.hold(false)
	case fedpro.SaveWanted:
		r.f.hold(true)
		r.link.Alerts.Addf("declined the federation's save %.80q; a recording can be resumed instead", c.Label)
		if err := r.BeginSave(ctx); err != nil {
			return err
		}
		return r.FinishSave(ctx, false)
	case fedpro.RestoreWanted:
		return r.FinishRestore(ctx, false)
	case fedpro.ReleaseWanted:
		return r.DenyRelease(ctx, c.Object, c.Attributes, nil)
	}
	return nil
}

func (r *receiver) refused(e *fedpro.Exception) {
	// An object may go while its values are being asked for, and not every RTI takes names back.
	if e.Name != "ObjectInstanceNotKnown" && e.Service != "ReleaseObjectInstanceName" {
		r.f.tally.refused.Add(1)
		r.link.Alerts.Addf("the RTI refused %s: %s", e.Service, e.Name)
	}
}

// named returns those of some values that a class was subscribed for.
func (r *receiver) named(c *class, values []fedpro.Value) []rpr.Value {
	r.values = r.values[:0]
	for _, v := range values {
		if name, has := c.names[v.Member]; has {
			r.values = append(r.values, rpr.Value{Name: name, Data: v.Data})
		}
	}
	return r.values
}

func (r *receiver) interaction(c *fedpro.Received, now time.Duration) {
	class := r.heard[c.Class]
	if class == nil {
		return
	}
	said, err := rpr.ReadInteraction(class.Name, r.named(class, c.Values), r.f.directory)
	if err != nil {
		r.f.tally.malformed.Add(1)
		r.link.Alerts.Addf("skipping a malformed %s: %v", class.Name, err)
		return
	}
	r.f.tally.received.Add(1)
	switch said := said.(type) {
	case *federate.Shot:
		sent, stamped := rpr.ReadTag(c.Tag)
		if !stamped {
			sent = now // it tells apart the shots of a federate that does not number them
		}
		r.link.Remotes.Shoot(said, federate.Arrival{Sent: sent, Heard: now})
	case *federate.Collision:
		r.link.Remotes.Collide(said)
	case *federate.Service:
		r.link.Remotes.Serve(said)
	case *federate.Request:
		r.link.Ask(*said)
	}
}
