package rti

import (
	"slices"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// The reasons that a sync point cannot be registered.
const (
	labelInUse      = 0
	memberNotJoined = 1
)

// A syncPoint has been announced, and is not yet reached by all.
type syncPoint struct {
	Label   string
	Tag     []byte
	Open    bool // to federates that join later
	Members []handle
	Awaited []handle
	Failed  []handle
}

func (f *federation) syncPoint(label string) *syncPoint {
	if i := slices.IndexFunc(f.SyncPoints, func(p *syncPoint) bool { return p.Label == label }); i >= 0 {
		return f.SyncPoints[i]
	}
	return nil
}

func (m *federate) registerSyncPoint(r *wire.SyncPoint) error {
	f, among := m.federation, handlesIn(r.Federates)
	switch {
	case f.syncPoint(r.Label) != nil:
		m.link.tell(wire.Callback_SynchronizationPointRegistrationFailed, &wire.SyncRefusal{Label: r.Label, Reason: labelInUse})
	case slices.ContainsFunc(among, func(h handle) bool { return f.federate(h) == nil }):
		m.link.tell(wire.Callback_SynchronizationPointRegistrationFailed, &wire.SyncRefusal{Label: r.Label, Reason: memberNotJoined})
	default:
		m.link.tell(wire.Callback_SynchronizationPointRegistrationSucceeded, &wire.Text{Text: r.Label})
		point := &syncPoint{Label: r.Label, Tag: r.Tag, Open: len(among) == 0}
		f.SyncPoints = append(f.SyncPoints, point)
		for _, other := range f.Federates {
			if point.Open || slices.Contains(among, other.Handle) {
				point.announce(other)
			}
		}
	}
	return nil
}

func (p *syncPoint) announce(m *federate) {
	p.Members, p.Awaited = append(p.Members, m.Handle), append(p.Awaited, m.Handle)
	m.link.tell(wire.Callback_AnnounceSynchronizationPoint, &wire.SyncPoint{Label: p.Label, Tag: p.Tag})
}

func (m *federate) achieveSyncPoint(r *wire.SyncAchievement) error {
	point := m.federation.syncPoint(r.Label)
	if point == nil || !slices.Contains(point.Awaited, m.Handle) {
		return refuse("SynchronizationPointLabelNotAnnounced", "%q is not awaited at %q", m.Name, r.Label)
	}
	point.Awaited = without(point.Awaited, m.Handle)
	if !r.Successfully {
		point.Failed = append(point.Failed, m.Handle)
	}
	m.federation.releaseSyncPoints()
	return nil
}

func (m *federate) enterSyncPoints() {
	for _, point := range m.federation.SyncPoints {
		if point.Open {
			point.announce(m)
		}
	}
}

func (m *federate) leaveSyncPoints() {
	for _, point := range m.federation.SyncPoints {
		point.Members, point.Awaited = without(point.Members, m.Handle), without(point.Awaited, m.Handle)
	}
	m.federation.releaseSyncPoints()
}

// releaseSyncPoints ends those at which nobody is awaited.
func (f *federation) releaseSyncPoints() {
	f.SyncPoints = slices.DeleteFunc(f.SyncPoints, func(point *syncPoint) bool {
		if len(point.Awaited) > 0 {
			return false
		}
		for _, h := range point.Members {
			f.federate(h).link.tell(wire.Callback_FederationSynchronized, &wire.SyncResult{Label: point.Label, Failed: handleSet(point.Failed)})
		}
		return true
	})
}
