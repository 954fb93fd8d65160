package rti

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/fom"
	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// A federation is a federation execution.
type federation struct {
	state

	server    *Server
	name      string
	time      wire.TimeType
	modules   []*fom.Module
	model     *model
	saving    *saving
	restoring *restoring
	woken     bool // whether a message may have made a grant possible

	// Scratch space for routing one message.
	posting      posting
	entries      []entry
	values, body []byte
}

// state is what a save keeps.
type state struct {
	Federates  []*federate // in the order of their handles
	Objects    map[handle]*object
	Named      map[string]handle // objects
	Reserved   map[string]handle // the federate that holds each name
	Regions    map[handle]*region
	SyncPoints []*syncPoint
	Last       handle // given to a federate, an object or a region
	Serial     uint64 // of the last message sent in timestamp order
}

// A federate is a member of a federation.
type federate struct {
	federation *federation
	link       *link
	dropped    int // best-effort messages that it was too slow for

	Handle     handle
	Name, Type string
	Mirror     handle // its HLAfederate object
	OnLoss     fedpro.ResignAction
	Advice     advice
	Declarations
	Clock clock
	Inbox inbox
	Sent  []dispatch // those that it can still retract, by serial number
}

func (f *federation) newHandle() handle {
	f.Last++
	return f.Last
}

func (f *federation) federate(h handle) *federate {
	i, found := slices.BinarySearchFunc(f.Federates, h, func(m *federate, h handle) int { return cmp.Compare(m.Handle, h) })
	if !found {
		return nil
	}
	return f.Federates[i]
}

func (f *federation) federateNamed(name string) *federate {
	if i := slices.IndexFunc(f.Federates, func(m *federate) bool { return m.Name == name }); i >= 0 {
		return f.Federates[i]
	}
	return nil
}

// objects returns the objects, oldest first.
func (f *federation) objects() []*object {
	return slices.SortedFunc(maps.Values(f.Objects), func(a, b *object) int { return cmp.Compare(a.Handle, b.Handle) })
}

func (f *federation) tellAll(kind wire.Callback, message proto.Message) {
	for _, m := range f.Federates {
		m.link.tell(kind, message)
	}
}

func (s *Server) federation(name string) (*federation, error) {
	if f := s.federations[name]; f != nil {
		return f, nil
	}
	return nil, refuse("FederationExecutionDoesNotExist", "there is no federation %q", name)
}

func (l *link) create(name, time string, sources []*wire.Module) error {
	f := &federation{server: l.server, name: name, time: cmp.Or(wire.TimeType(time), wire.FloatTime)}
	if !f.time.Known() {
		return refuse("CouldNotCreateLogicalTimeFactory", "no type of time %q; use %s or %s", time, wire.FloatTime, wire.IntegerTime)
	}
	exists := refuse("FederationExecutionAlreadyExists", "there is already a federation %q", name)
	if l.server.federations[name] != nil {
		return exists
	}
	var err error
	l.server.unlocked(func() {
		var modules []*fom.Module
		if modules, err = readModules(sources); err == nil {
			err = f.adopt(modules)
		}
	})
	if err != nil {
		return err
	}
	if l.server.federations[name] != nil {
		return exists
	}
	f.state = state{Objects: map[handle]*object{}, Named: map[string]handle{}, Reserved: map[string]handle{}, Regions: map[handle]*region{}}
	f.mirror(federationClass, "HLAfederation")
	l.server.federations[name] = f
	l.server.logf("federation %q created", name)
	return nil
}

func (l *link) destroy(r *wire.Text) error {
	f, err := l.server.federation(r.Text)
	if err != nil {
		return err
	}
	if len(f.Federates) > 0 {
		return refuse("FederatesCurrentlyJoined", "%q is still in %q", f.Federates[0].Name, f.name)
	}
	delete(l.server.federations, f.name)
	l.server.logf("federation %q destroyed", f.name)
	return nil
}

func (l *link) listFederations(*wire.Empty) error {
	listing := &wire.Listing{}
	for _, name := range slices.Sorted(maps.Keys(l.server.federations)) {
		listing.Entries = append(listing.Entries, &wire.Listing_Entry{Name: name, Kind: string(l.server.federations[name].time)})
	}
	l.tell(wire.Callback_ReportFederationExecutions, &wire.FederationListing{Listing: listing})
	return nil
}

func (l *link) listFederates(r *wire.Text) error {
	f := l.server.federations[r.Text]
	if f == nil {
		l.tell(wire.Callback_ReportFederationExecutionDoesNotExist, r)
		return nil
	}
	listing := &wire.Listing{}
	for _, m := range f.Federates {
		listing.Entries = append(listing.Entries, &wire.Listing_Entry{Name: m.Name, Kind: m.Type})
	}
	l.tell(wire.Callback_ReportFederationExecutionMembers, &wire.MemberListing{Federation: f.name, Listing: listing})
	return nil
}

func (l *link) join(r *wire.Joining) (proto.Message, error) {
	if l.member != nil {
		return nil, refuse("FederateAlreadyExecutionMember", "already in %q", l.member.federation.name)
	}
	var modules []*fom.Module
	var err error
	l.server.unlocked(func() { modules, err = readModules(r.Modules.GetModules()) })
	if err != nil {
		return nil, err
	}
	if l.ended {
		return nil, refuse("NotConnected", "the session has ended")
	}
	f, err := l.server.federation(r.Federation)
	if err != nil {
		return nil, err
	}
	if f.federateNamed(r.Name) != nil {
		return nil, refuse("FederateNameAlreadyInUse", "%q already has a federate named %q", f.name, r.Name)
	}
	if err := f.busy(); err != nil {
		return nil, err
	}
	if err := f.adopt(modules); err != nil {
		return nil, err
	}

	m := &federate{federation: f, link: l, Handle: f.newHandle(), Name: r.Name, Type: r.Type, Declarations: newDeclarations()}
	m.OnLoss, m.Advice = f.model.onLoss(), newAdvice(f.model)
	for n := m.Handle; m.Name == "" || f.federateNamed(m.Name) != nil; n++ {
		m.Name = fmt.Sprintf("%s-%d", r.Type, n)
	}
	f.Federates, l.member = append(f.Federates, m), m
	m.Mirror = f.mirror(wire.FederateClass, fmt.Sprintf("HLAfederate%d", m.Handle))
	m.enterSyncPoints()
	l.server.logf("%q joined %q from %v", m.Name, f.name, l.conn.RemoteAddr())
	return &wire.Joined{Result: &wire.Joined_Result{Federate: m.Handle.opaque(), Time: string(f.time)}}, nil
}

func resignAction(r *wire.Number) (fedpro.ResignAction, error) {
	if r.Value > uint32(fedpro.NoAction) {
		return 0, refuse("InvalidResignAction", "no resign action %d", r.Value)
	}
	return fedpro.ResignAction(r.Value), nil
}

// effects says what a resign action does.
func effects(action fedpro.ResignAction) (cancels, deletes, divests bool) {
	both := action == fedpro.DeleteThenDivest || action == fedpro.CancelDeleteDivest
	return action == fedpro.CancelAcquisitions || action == fedpro.CancelDeleteDivest,
		both || action == fedpro.DeleteObjects, both || action == fedpro.Divest
}

func (m *federate) resign(r *wire.Number) error {
	action, err := resignAction(r)
	if err != nil {
		return err
	}
	cancels, deletes, divests := effects(action)
	for _, o := range m.federation.objects() {
		if o.DeletedBy != 0 || deletes && o.Owners[privilege] == m.Handle {
			continue
		}
		if !divests && slices.Contains(o.Owners, m.Handle) {
			return refuse("FederateOwnsAttributes", "it still owns attributes of %q", o.Name)
		}
		if !cancels && o.wantedBy(m.Handle) {
			return refuse("OwnershipAcquisitionPending", "it is still acquiring attributes of %q", o.Name)
		}
	}
	m.link.server.logf("%q resigned from %q", m.Name, m.federation.name)
	m.leave(action)
	return nil
}

// leave takes the federate out of the federation. What the action does not delete is divested.
func (m *federate) leave(action fedpro.ResignAction) {
	f := m.federation
	f.Federates = slices.DeleteFunc(f.Federates, func(other *federate) bool { return other == m })
	m.link.member = nil
	f.abandonSave(reasonResigned)
	f.abandonRestore(reasonResigned)

	_, deletes, _ := effects(action)
	for _, o := range f.objects() {
		switch {
		case o.Handle == m.Mirror:
			f.remove(o, &posting{sender: theRTI})
		case deletes && o.Owners[privilege] == m.Handle && o.DeletedBy == 0:
			f.remove(o, &posting{sender: m})
		}
		m.abandon(o)
		f.unsee(o, m.Handle)
		f.adviseOwners(o)
	}
	f.adviseClasses()
	maps.DeleteFunc(f.Reserved, func(_ string, holder handle) bool { return holder == m.Handle })
	maps.DeleteFunc(f.Regions, func(_ handle, r *region) bool { return r.Owner == m.Handle })
	m.leaveSyncPoints()
	f.settle()
}

func (m *federate) automaticResign(*wire.Empty) (proto.Message, error) {
	return &wire.Number{Value: uint32(m.OnLoss)}, nil
}

func (m *federate) setAutomaticResign(r *wire.Number) error {
	action, err := resignAction(r)
	if err == nil {
		m.OnLoss = action
	}
	return err
}
