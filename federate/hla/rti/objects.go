package rti

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// An object is an object instance. Its slices and maps are indexed by slot.
type object struct {
	Handle, Class handle
	Name          string
	Producer      handle
	Owners        []handle // one each, which is why an attribute cannot have two
	Modes         []mode
	Regions       [][]handle // nil until one is associated
	Transfers     map[int]*transfer
	Views         []view
	Forgotten     bool   // by some federate, which is to discover it again at its next update
	DeletedBy     handle // it lingers until every federate has been told
}

// A view is one federate's knowledge of an object.
type view struct {
	Federate, Class handle
	InScope, Wanted []int // the slots of which it has been so advised
}

func (o *object) view(federate handle) *view {
	for i := range o.Views {
		if o.Views[i].Federate == federate {
			return &o.Views[i]
		}
	}
	return nil
}

func (o *object) regions(slot int) []handle {
	if o.Regions == nil {
		return nil
	}
	return o.Regions[slot]
}

// objectClass returns the class of a handle that is known to be good.
func (f *federation) objectClass(h handle) *class { return f.model.objects.classes[h-1] }

// object returns an object that the federate knows, and the class that it knows it as.
func (m *federate) object(h handle) (*object, *class, error) {
	if o := m.federation.Objects[h]; o != nil && o.DeletedBy != m.Handle {
		if v := o.view(m.Handle); v != nil {
			return o, m.federation.objectClass(v.Class), nil
		}
	}
	return nil, nil, refuse("ObjectInstanceNotKnown", "%q knows no object with handle %#x", m.Name, h)
}

// attributes resolves a known object and some of its attributes.
func (m *federate) attributes(subject *wire.Opaque, set *wire.HandleSet) (*object, []int, error) {
	o, c, err := m.object(handleIn(subject))
	if err != nil || set == nil {
		return o, nil, err
	}
	slots, err := c.slots(set)
	return o, slots, err
}

// attribute resolves a known object and one of its attributes.
func (m *federate) attribute(r *wire.Related) (*object, int, error) {
	o, c, err := m.object(handleIn(r.First))
	if err != nil {
		return nil, 0, err
	}
	slot, err := c.slot(handleIn(r.Second))
	return o, slot, err
}

// ownAttributes is attributes, for those that the federate must own.
func (m *federate) ownAttributes(subject *wire.Opaque, set *wire.HandleSet) (*object, []int, error) {
	o, slots, err := m.attributes(subject, set)
	for _, slot := range slots {
		if o.Owners[slot] != m.Handle {
			return nil, nil, m.refuseAttribute("AttributeNotOwned", "does not own", o, slot)
		}
	}
	return o, slots, err
}

func (m *federate) refuseAttribute(exception, verb string, o *object, slot int) error {
	return refuse(exception, "%q %s %s of %q", m.Name, verb, m.federation.objectClass(o.Class).members[slot].name, o.Name)
}

// known returns the objects that the federate knows as exactly this class.
func (m *federate) known(c *class) []*object {
	return slices.DeleteFunc(m.federation.objects(), func(o *object) bool {
		v := o.view(m.Handle)
		return v == nil || v.Class != c.handle
	})
}

// tellOf sends a callback about some attributes of an object, unless there are none.
func (m *federate) tellOf(kind wire.Callback, o *object, slots []int, tag []byte) {
	if len(slots) > 0 {
		m.link.tell(kind, &wire.Members{Subject: o.Handle.opaque(), Members: m.federation.objectClass(o.Class).set(slots), Tag: tag})
	}
}

// reserve reserves all of the names or none, and reports which.
func (m *federate) reserve(names ...string) (bool, error) {
	f, free := m.federation, true
	for _, name := range names {
		if name == "" || strings.HasPrefix(name, "HLA") {
			return false, refuse("IllegalName", "%q: a name may not be empty or start with HLA", name)
		}
		holder := f.Reserved[name]
		free = free && f.Named[name] == 0 && (holder == 0 || holder == m.Handle)
	}
	if free {
		for _, name := range names {
			f.Reserved[name] = m.Handle
		}
	}
	return free, nil
}

func (m *federate) reserveName(r *wire.Text) error {
	reserved, err := m.reserve(r.Text)
	if reserved {
		m.link.tell(wire.Callback_ObjectInstanceNameReservationSucceeded, r)
	} else if err == nil {
		m.link.tell(wire.Callback_ObjectInstanceNameReservationFailed, r)
	}
	return err
}

func (m *federate) reserveNames(r *wire.Texts) error {
	if len(r.Texts) == 0 {
		return refuse("NameSetWasEmpty", "there are no names to reserve")
	}
	reserved, err := m.reserve(r.Texts...)
	if reserved {
		m.link.tell(wire.Callback_MultipleObjectInstanceNameReservationSucceeded, r)
	} else if err == nil {
		m.link.tell(wire.Callback_MultipleObjectInstanceNameReservationFailed, r)
	}
	return err
}

func (m *federate) holds(name string) error {
	if m.federation.Reserved[name] != m.Handle {
		return refuse("ObjectInstanceNameNotReserved", "%q has not reserved %q", m.Name, name)
	}
	return nil
}

func (m *federate) releaseName(r *wire.Text) error {
	return m.releaseNames(&wire.Texts{Texts: []string{r.Text}})
}

func (m *federate) releaseNames(r *wire.Texts) error {
	for _, name := range r.Texts {
		if err := m.holds(name); err != nil {
			return err
		}
	}
	for _, name := range r.Texts {
		delete(m.federation.Reserved, name)
	}
	return nil
}

func (m *federate) register(r *wire.Named) (proto.Message, error) {
	return m.registerIn(&wire.AttributeRegions{Subject: r.Class, Text: []byte(r.Name)})
}

func (m *federate) registerIn(r *wire.AttributeRegions) (proto.Message, error) {
	f, name := m.federation, string(r.Text)
	c, pairs, err := m.classPairs(r.Subject, r.Pairs)
	if err != nil {
		return nil, err
	}
	if m.Published[c.handle] == nil {
		return nil, refuse("ObjectClassNotPublished", "%q does not publish %s", m.Name, c.name)
	}
	if name != "" {
		if f.Named[name] != 0 {
			return nil, refuse("ObjectInstanceNameInUse", "there is already an object named %q", name)
		}
		if err := m.holds(name); err != nil {
			return nil, err
		}
	}
	o := f.newObject(c, name, m.Handle)
	o.Modes, o.Views = slices.Clone(m.modes(c)), []view{{Federate: m.Handle, Class: c.handle}}
	for slot, published := range m.Published[c.handle] {
		if published {
			o.Owners[slot] = m.Handle
		}
	}
	m.place(o, pairs, union)
	return o.Handle.subject(), nil
}

func (f *federation) newObject(c *class, name string, producer handle) *object {
	o := &object{Handle: f.newHandle(), Class: c.handle, Name: name, Producer: producer, Owners: make([]handle, len(c.members))}
	if name == "" {
		o.Name = fmt.Sprintf("HLAobject%d", o.Handle)
	}
	f.Objects[o.Handle], f.Named[o.Name] = o, o.Handle
	return o
}

// subscription returns the nearest class, from c upward, to which the federate subscribes.
func (m *federate) subscription(c *class) (*class, []interest) {
	for ; c != nil; c = c.parent {
		if interests := m.Subscribed[c.handle]; interests != nil {
			return c, interests
		}
	}
	return nil, nil
}

// scope returns the nearest class, from c upward, to which the federate subscribes, and those
// of an object's attributes whose updates would reach it.
func (m *federate) scope(o *object, c handle) (*class, []int) {
	subscribed, interests := m.subscription(m.federation.objectClass(c))
	var slots []int
	match := matcher{federation: m.federation}
	for slot, i := range interests {
		if owner := o.Owners[slot]; owner != 0 && owner != m.Handle && match.reaches(o.regions(slot), i) {
			slots = append(slots, slot)
		}
	}
	return subscribed, slots
}

// reveal lets the federate discover an object that it has an interest in, or tells it what has changed scope.
func (m *federate) reveal(o *object) {
	if o.DeletedBy != 0 {
		return
	}
	if o.view(m.Handle) == nil {
		c, slots := m.scope(o, o.Class)
		if len(slots) == 0 {
			return
		}
		o.Views = append(o.Views, view{Federate: m.Handle, Class: c.handle})
		m.link.tell(wire.Callback_DiscoverObjectInstance, &wire.Discovery{Object: o.Handle.opaque(), Class: c.handle.opaque(), Name: o.Name, Producer: o.Producer.opaque()})
		m.hearOffers(o)
		if m.federation.model.autoProvide {
			m.askOwners(o, slots, nil)
		}
	}
	m.adviseScope(o)
}

// revealAll calls reveal for each object of a class and its subclasses.
func (m *federate) revealAll(c *class) {
	for _, o := range m.federation.objects() {
		if m.federation.objectClass(o.Class).is(c) {
			m.reveal(o)
			m.federation.adviseOwners(o)
		}
	}
	m.federation.adviseClasses()
}

// show calls reveal for each federate.
func (f *federation) show(o *object) {
	o.Forgotten = false
	for _, m := range f.Federates {
		m.reveal(o)
	}
	f.adviseOwners(o)
}

// unsee ends a federate's view of an object. A deleted object goes with its last view.
func (f *federation) unsee(o *object, federate handle) {
	o.Views = slices.DeleteFunc(o.Views, func(v view) bool { return v.Federate == federate })
	if o.DeletedBy != 0 && len(o.Views) == 0 {
		delete(f.Objects, o.Handle)
		for slot := range o.Regions {
			f.setRegions(o, slot, nil)
		}
	}
}

func (m *federate) forget(r *wire.Subject) error {
	o, _, err := m.object(handleIn(r.Subject))
	switch {
	case err != nil:
		return err
	case slices.Contains(o.Owners, m.Handle):
		return refuse("FederateOwnsAttributes", "%q owns attributes of %q", m.Name, o.Name)
	case o.wantedBy(m.Handle):
		return refuse("OwnershipAcquisitionPending", "%q is acquiring attributes of %q", m.Name, o.Name)
	}
	o.Forgotten = true
	m.federation.unsee(o, m.Handle)
	return nil
}

func (m *federate) requestValues(r *wire.Members) error {
	o, slots, err := m.attributes(r.Subject, r.Members)
	if err == nil {
		m.askOwners(o, slots, r.Tag)
	}
	return err
}

func (m *federate) requestClassValues(r *wire.Members) error {
	pairs := &wire.RegionPairs{Pairs: []*wire.RegionPairs_Pair{{Attributes: r.Members}}}
	return m.requestValuesIn(&wire.AttributeRegions{Subject: r.Subject, Pairs: pairs, Text: r.Tag})
}

func (m *federate) requestValuesIn(r *wire.AttributeRegions) error {
	c, pairs, err := m.classPairs(r.Subject, r.Pairs)
	if err != nil {
		return err
	}
	match := matcher{federation: m.federation}
	for _, o := range m.federation.objects() {
		if o.DeletedBy != 0 || !m.federation.objectClass(o.Class).is(c) {
			continue
		}
		var slots []int
		for _, p := range pairs {
			for _, slot := range p.slots {
				if match.reaches(o.regions(slot), interest{len(p.regions) == 0, p.regions}) {
					slots = append(slots, slot)
				}
			}
		}
		m.askOwners(o, slots, r.Text)
	}
	return nil
}

// askOwners passes a request for values to whoever owns them.
func (m *federate) askOwners(o *object, slots []int, tag []byte) {
	for owner, owned := range o.byOwner(slots) {
		switch owner {
		case 0, m.Handle:
		case theRTI.Handle:
			m.reflectMirror(o, owned)
		default:
			m.federation.federate(owner).tellOf(wire.Callback_ProvideAttributeValueUpdate, o, owned, tag)
		}
	}
}
