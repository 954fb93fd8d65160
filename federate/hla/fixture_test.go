package hla_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rpr"
	"github.com/opfor/opfor/federate/hla/rti"
	"github.com/opfor/opfor/federate/internal/stage"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for the network. Its limit only keeps a failure from hanging.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until " + what)
		}
	}
}

func serve(t testing.TB, o rti.Options) *rti.Server {
	if o.Address == "" {
		o.Address = "127.0.0.1:0"
	}
	server := must(rti.Listen(o))
	t.Cleanup(func() { server.Close() })
	return server
}

func in(server *rti.Server) hla.Options { return hla.Options{URL: "rti://" + server.Addr() + "/Test"} }

// engine stands in for a world: it publishes a frame, and keeps what its link would tell it.
type engine struct {
	*federate.Link
	federate *hla.Federate
	frame    *cgf.Frame

	remote   map[cgf.EntityID]cgf.Reflection
	arrivals int
	others   []cgf.Command
	news     string
}

func start(t testing.TB, o hla.Options, application uint16, units ...stage.Unit) *engine {
	t.Helper()
	e := join(t, o, units...)
	scene := stage.Scene()
	scene.Policy = o.Policy
	e.Link = federate.NewLink(scene, e.frame, federate.Manner{Site: 1, Application: application, Speed: 1}, new(federate.Warnings))
	e.Start(e.frame, e.federate)
	return e
}

func join(t testing.TB, o hla.Options, units ...stage.Unit) *engine {
	t.Helper()
	f, err := hla.Join(context.Background(), o)
	check(t, err)
	e := &engine{federate: f, frame: stage.Frame(units...), remote: map[cgf.EntityID]cgf.Reflection{}}
	t.Cleanup(func() { e.Close() })
	return e
}

func (e *engine) hear() *engine {
	for _, command := range e.Commands() {
		switch c := command.(type) {
		case cgf.Reflect:
			for _, r := range c.Entities {
				if before, known := e.remote[r.Entity.ID]; known {
					r.Marking = before.Marking
				} else {
					e.arrivals++
				}
				e.remote[r.Entity.ID] = r
			}
		case cgf.Forget:
			for _, id := range c.Entities {
				delete(e.remote, id)
			}
		default:
			e.others = append(e.others, command)
		}
	}
	for _, warning := range e.Warnings() {
		e.news += warning + "\n"
	}
	return e
}

func (e *engine) sees(marking string) (cgf.Entity, bool) {
	for _, r := range e.hear().remote {
		if r.Marking == marking {
			return r.Entity, true
		}
	}
	return cgf.Entity{}, false
}

func (e *engine) awaitRemote(t testing.TB, count int) {
	t.Helper()
	eventually(t, "the remote entities are all there, and no more", func() bool { return len(e.hear().remote) == count })
}

func (e *engine) awaitNews(t testing.TB, text string) {
	t.Helper()
	eventually(t, "it says "+text, func() bool { return strings.Contains(e.hear().news, text) })
}

func heard[T cgf.Command](e *engine) (list []T) {
	for _, command := range e.hear().others {
		if c, ok := command.(T); ok {
			list = append(list, c)
		}
	}
	return list
}

// stranger is somebody else's federate, written on the bare client.
type stranger struct {
	*fedpro.Client
	t         *testing.T
	callbacks []fedpro.Callback
}

// visit joins, and if it has modules, creates the federation with Opfor's FOM and them.
func visit(t *testing.T, server *rti.Server, modules ...string) *stranger {
	s := &stranger{Client: must(fedpro.Connect(t.Context(), fedpro.Options{Address: server.Addr()})), t: t}
	t.Cleanup(s.Close)
	if len(modules) > 0 {
		var all []fedpro.Module
		for _, text := range modules {
			all = append(all, fedpro.Module{Name: "module.xml", Content: []byte(text)})
		}
		check(t, s.Create(t.Context(), "Test", all, fedpro.FloatTime))
	}
	_, _, err := s.Join(t.Context(), "Test", "", "stranger")
	check(t, err)
	return s
}

func ownFOM() string { return string(rpr.FOM().Source) }

type values map[string][]byte

const groundVehicle = "BaseEntity.PhysicalEntity.Platform.GroundVehicle"

func (s *stranger) attributes(class string, names ...string) (fedpro.ObjectClass, []fedpro.Member) {
	handle := must(s.ObjectClass(s.t.Context(), class))
	var members []fedpro.Member
	for _, name := range names {
		members = append(members, must(s.Attribute(s.t.Context(), handle, name)))
	}
	return handle, members
}

// register returns an object, and what updates it.
func (s *stranger) register(class string) (fedpro.Object, func(values)) {
	handle, members := s.attributes(class, "EntityIdentifier", "EntityType", "Spatial", "Marking", "DamageState", "ForceIdentifier")
	check(s.t, s.Publish(s.t.Context(), handle, members))
	object := must(s.Register(s.t.Context(), fedpro.Registration{Class: handle}))[0]
	return object, func(given values) {
		var list []fedpro.Value
		for name, data := range given {
			list = append(list, fedpro.Value{Member: must(s.Attribute(s.t.Context(), handle, name)), Data: data})
		}
		check(s.t, s.Update(object, list, nil))
	}
}

func (s *stranger) send(class string, given values) {
	handle := must(s.InteractionClass(s.t.Context(), class))
	check(s.t, s.PublishInteraction(s.t.Context(), handle))
	var list []fedpro.Value
	for name, data := range given {
		list = append(list, fedpro.Value{Member: must(s.Parameter(s.t.Context(), handle, name)), Data: data})
	}
	check(s.t, s.Send(handle, list, nil))
}

// await returns the first callback of a type, and drops it.
func await[T fedpro.Callback](s *stranger) (found T) {
	s.t.Helper()
	eventually(s.t, "the stranger is called back", func() bool {
		s.callbacks = append(s.callbacks, s.Poll()...)
		for i, c := range s.callbacks {
			if wanted, ok := c.(T); ok {
				found, s.callbacks = wanted, append(s.callbacks[:i:i], s.callbacks[i+1:]...)
				return true
			}
		}
		return false
	})
	return found
}
