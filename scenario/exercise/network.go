package exercise

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/hla"
)

// network is one link, over DIS, HLA or both.
type network struct {
	*federate.Link
	dis *dis.Link     // nil without DIS
	hla *hla.Federate // nil without HLA
}

// route is the ways to the peers. An RTI may take long to answer, so it has been joined beforehand.
type route struct {
	dis     *dis.Options
	hla     *hla.Federate
	options *hla.Options // by which it joined
}

func findRoute(ctx context.Context, overDIS *dis.Options, overHLA *hla.Options) (r route, err error) {
	r.dis, r.options = overDIS, overHLA
	if overDIS != nil {
		err = overDIS.Check()
	}
	if overHLA != nil && err == nil {
		r.hla, err = hla.Join(ctx, *overHLA)
	}
	return r, err
}

// abandon leaves a route that no link has taken.
func (r route) abandon() error {
	if r.hla == nil {
		return nil
	}
	return r.hla.Close()
}

func (r route) policy() federate.Policy {
	if r.dis != nil {
		return r.dis.Policy
	}
	return r.options.Policy
}

// open starts a link, or returns nil for a route that goes nowhere. Of the manner, it sets the numbers itself. If it fails it
// abandons the route.
func (r route) open(scene federate.Scene, frame *cgf.Frame, m federate.Manner, keepTraffic bool) (n *network, err error) {
	n = &network{hla: r.hla}
	var beside []federate.Wire
	if r.hla != nil {
		beside = append(beside, r.hla)
	}
	switch {
	case r.dis != nil:
		o := *r.dis
		o.Speed, o.Replay, o.KeepTraffic = m.Speed, m.Replay, keepTraffic
		if n.dis, err = dis.Open(o, scene, frame, beside...); err == nil {
			n.Link = n.dis.Link
		}
	case r.hla != nil:
		// With no port to take a number from, it is drawn. The range leaves room for a large engine's further numbers.
		m.Site, m.Application = cmp.Or(r.options.Site, federate.DefaultSite), cmp.Or(r.options.Application, 1+rand.N[uint16](65000))
		scene.Policy = r.options.Policy
		if err = scene.Types.Check(scene.Catalog); err == nil {
			n.Link = federate.NewLink(scene, frame, m, new(federate.Warnings))
			n.Start(frame, r.hla)
		}
	default:
		return nil, nil
	}
	if err != nil {
		return nil, errors.Join(err, r.abandon())
	}
	return n, nil
}

// Traffic returns the DIS datagrams that are to be recorded.
func (n *network) Traffic() []federate.Packet {
	if n.dis == nil {
		return nil
	}
	return n.dis.Traffic()
}

// counters returns nil for a protocol that is not in use.
func (n *network) counters() (overDIS *dis.Counters, overHLA *hla.Counters) {
	if n != nil && n.dis != nil {
		overDIS = new(n.dis.Counters())
	}
	if n != nil && n.hla != nil {
		overHLA = new(n.hla.Counters())
	}
	return overDIS, overHLA
}
