package hla

import (
	"strconv"
	"sync"

	"github.com/opfor/opfor/federate"
)

// role is what an object is to the entity or aggregate whose ID it has.
type role uint8

const (
	body role = iota
	unit
	screen
	radar
	transponder
	radio
	firstBeam // and the others after it
)

// subject is what an object stands for.
type subject struct {
	id   federate.ID
	role role
}

// directory holds the names of objects, ours and our peers'. It is safe for concurrent use.
type directory struct {
	prefix string
	ours   func(federate.ID) bool

	mu     sync.Mutex
	names  map[subject]string
	ids    map[string]federate.ID
	serial uint64
}

func newDirectory(prefix string) *directory {
	return &directory{prefix: prefix + "-", names: map[subject]string{}, ids: map[string]federate.ID{}}
}

// nameOf gives one of ours a name if it has none, since a shot or a unit may mention it before it has been told of. No name is
// given twice, so an entity that comes back need not wait for its last object to go.
func (d *directory) nameOf(s subject) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	name, named := d.names[s]
	if !named && d.ours(s.id) {
		d.serial++
		name = d.prefix + strconv.FormatUint(d.serial, 10)
		d.names[s], d.ids[name] = name, s.id
	}
	return name
}

func (d *directory) Name(id federate.ID) string { return d.nameOf(subject{id, body}) }
func (d *directory) Unit(id federate.ID) string { return d.nameOf(subject{id, unit}) }

func (d *directory) ID(name []byte) federate.ID {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.ids[string(name)]
}

// enter notes a peer's object. Of two that stand for the same thing, the later has it.
func (d *directory) enter(s subject, name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.names[s], d.ids[name] = name, s.id
}

// strike forgets an object, and reports whether it was the one that stood for its subject.
func (d *directory) strike(s subject, name string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.ids, name)
	current := d.names[s] == name
	if current {
		delete(d.names, s)
	}
	return current
}
