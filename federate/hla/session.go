package hla

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/opfor/opfor/federate/hla/bridge"
	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rpr"
)

const (
	federateType = "Opfor"
	// joinTimeout allows for a Java RTI that starts, looks for its peers, and reads a large FOM.
	joinTimeout = 90 * time.Second
	// leaveTimeout is how long an RTI gets to take our last words.
	leaveTimeout = 8 * time.Second
)

// session is one stay in the federation, with the handles that are good for it.
type session struct {
	*fedpro.Client
	federation string
	created    bool // by us
	joined     bool

	published map[string]*class // by short name
	objects   map[fedpro.ObjectClass]*class
	heard     map[fedpro.InteractionClass]*class
	verdict   rpr.Verdict
}

// class is a class of the SOM as the RTI knows it. It has only those members that the FOM has.
type class struct {
	*rpr.Class
	handle  string
	members []fedpro.Member
	handles map[string]fedpro.Member
	names   map[fedpro.Member]string
}

// open connects, joins and declares. It creates the federation if there is none and it may.
func (f *Federate) open(ctx context.Context, mayCreate bool) (*session, error) {
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	client, err := f.dial(ctx)
	if err != nil {
		return nil, f.explain(err)
	}
	s := &session{Client: client, federation: f.address.federation}
	err = f.join(ctx, s, mayCreate)
	if err == nil && len(s.verdict.Obstacles) > 0 {
		err = fmt.Errorf("its FOM has %s; Opfor needs the RPR FOM 2.0", listed(s.verdict.Obstacles))
	}
	if err == nil {
		err = s.declare(ctx)
	}
	if err != nil {
		_ = s.leave(s.created) // the first fault is the one to tell
		return nil, f.explain(err)
	}
	return s, nil
}

func (f *Federate) dial(ctx context.Context) (*fedpro.Client, error) {
	if f.address.scheme == "java" {
		return bridge.Connect(ctx, bridge.Options{Classpath: f.options.Classpath, Settings: f.options.Settings, Log: f.options.Log})
	}
	return fedpro.Connect(ctx, fedpro.Options{Address: f.address.host, TLS: f.tls, Password: f.options.Password, Settings: f.options.Settings, Resume: resumeFor})
}

// explain puts the usual faults in words that say what to do.
func (f *Federate) explain(err error) error {
	var dialing *net.OpError
	var certificate *tls.CertificateVerificationError
	hungUp := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET)
	switch refused := fedpro.IsException(err, "Unauthorized") || fedpro.IsException(err, "InvalidCredentials"); {
	case refused && f.options.Password == "":
		return fmt.Errorf("%v wants a password; give it in the environment as %s, or in a file", f.address, PasswordVariable)
	case refused:
		return fmt.Errorf("%v refused the password", f.address)
	case errors.As(err, &certificate):
		return fmt.Errorf("cannot trust %v: %w; give its certificate, or its authority's", f.address, certificate.Err)
	case errors.As(err, &dialing) && dialing.Op == "dial":
		return fmt.Errorf("no RTI answers at %s (%w); start one, such as opfor rti, or correct the address", f.address.host, dialing.Err)
	case hungUp && f.address.scheme == "rtis":
		return fmt.Errorf("%v hung up; if it does not use TLS, write rti:// for rtis://", f.address)
	case hungUp && f.address.scheme == "rti":
		return fmt.Errorf("%v hung up; if it uses TLS, write rtis:// for rti://", f.address)
	case fedpro.IsException(err, "FederateNameAlreadyInUse"):
		return fmt.Errorf("federation %s already has a federate named %q", f.address.federation, f.name)
	default:
		return fmt.Errorf("cannot join federation %s in %v: %w", f.address.federation, f.address, err)
	}
}

const noFederation = "FederationExecutionDoesNotExist"

// absent reports whether a join failed for want of the federation. Portico says so with an internal error.
func absent(err error) bool {
	e, refused := errors.AsType[*fedpro.Exception](err)
	return refused && (e.Name == noFederation || e.Name == "RTIinternalError" && strings.HasPrefix(e.Service, "Join"))
}

// join brings no module to a federation that exists, since one that disagreed with its FOM would be refused. The user's modules
// are added only if it cannot be played in without them.
func (f *Federate) join(ctx context.Context, s *session, mayCreate bool) error {
	var modules []fedpro.Module
	for _, m := range f.modules {
		modules = append(modules, fedpro.Module{Name: filepath.Base(m.File), Content: m.Source})
	}
	enter := func(modules ...fedpro.Module) error {
		if _, _, err := s.Join(ctx, s.federation, f.name, federateType, modules...); err != nil {
			return err
		}
		s.joined = true
		return s.lookUp(ctx)
	}
	err := enter()
	// Others may be creating and destroying it at the same moment.
	for tries := 3; tries > 0 && mayCreate && !s.joined && absent(err); tries-- {
		err = s.Create(ctx, s.federation, modules, fedpro.FloatTime)
		if s.created = err == nil; s.created || fedpro.IsException(err, "FederationExecutionAlreadyExists") {
			err = enter()
		}
	}
	if err != nil || len(s.verdict.Obstacles) == 0 || len(f.options.FOM) == 0 {
		return err
	}
	if err := s.Resign(ctx, fedpro.CancelDeleteDivest); err != nil {
		return err
	}
	s.joined = false
	return enter(modules...)
}

// lookUp finds the handles of the SOM's classes. The classes go side by side, so that a distant RTI costs few round trips.
func (s *session) lookUp(ctx context.Context) error {
	var group errgroup.Group
	classes := make([]*class, len(rpr.Classes()))
	for i, wanted := range rpr.Classes() {
		classes[i] = &class{Class: wanted, handles: map[string]fedpro.Member{}, names: map[fedpro.Member]string{}}
		group.Go(func() error { return classes[i].lookUp(ctx, s.Client) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	s.verdict = rpr.Verdict{}
	s.published, s.objects, s.heard = map[string]*class{}, map[fedpro.ObjectClass]*class{}, map[fedpro.InteractionClass]*class{}
	for _, c := range classes {
		if c.handle == "" {
			s.verdict.Lacks(c.Class, "")
			continue
		}
		for _, name := range c.Members {
			if c.handles[name] == "" {
				s.verdict.Lacks(c.Class, name)
			}
		}
		if c.Publish {
			s.published[c.Name] = c
		}
		if c.Subscribe && c.Interaction {
			s.heard[fedpro.InteractionClass(c.handle)] = c
		} else if c.Subscribe {
			s.objects[fedpro.ObjectClass(c.handle)] = c
		}
	}
	return nil
}

func (c *class) lookUp(ctx context.Context, rti *fedpro.Client) error {
	const notFound = "NameNotFound"
	var err error
	if c.Interaction {
		var handle fedpro.InteractionClass
		handle, err = rti.InteractionClass(ctx, c.FullName)
		c.handle = string(handle)
	} else {
		var handle fedpro.ObjectClass
		handle, err = rti.ObjectClass(ctx, c.FullName)
		c.handle = string(handle)
	}
	if err != nil {
		return unless(err, notFound)
	}
	for _, name := range c.Members {
		var member fedpro.Member
		if c.Interaction {
			member, err = rti.Parameter(ctx, fedpro.InteractionClass(c.handle), name)
		} else {
			member, err = rti.Attribute(ctx, fedpro.ObjectClass(c.handle), name)
		}
		if err == nil {
			c.members, c.handles[name], c.names[member] = append(c.members, member), member, name
		} else if !fedpro.IsException(err, notFound) {
			return err
		}
	}
	return nil
}

// unless drops an error that is one of some exceptions.
func unless(err error, exceptions ...string) error {
	for _, name := range exceptions {
		if fedpro.IsException(err, name) {
			return nil
		}
	}
	return err
}

// declare says what we publish, and that it is to go if we are lost.
func (s *session) declare(ctx context.Context) error {
	_ = s.SetAutomaticResign(ctx, fedpro.CancelDeleteDivest) // an RTI without the service goes by the FOM's switch
	var group errgroup.Group
	for _, c := range s.published {
		group.Go(func() error {
			if c.Interaction {
				return s.PublishInteraction(ctx, fedpro.InteractionClass(c.handle))
			}
			return s.Publish(ctx, fedpro.ObjectClass(c.handle), c.members)
		})
	}
	return group.Wait()
}

// subscribe takes platforms and life forms at the top of their trees, so that every subclass is heard, whoever defined it.
func (s *session) subscribe(ctx context.Context) error {
	var group errgroup.Group
	for handle, c := range s.objects {
		group.Go(func() error { return s.Subscribe(ctx, handle, c.members) })
	}
	for handle := range s.heard {
		group.Go(func() error { return s.SubscribeInteraction(ctx, handle) })
	}
	return group.Wait()
}

// leave resigns and disconnects. If it is to tidy, it destroys a federation that has no one else in it.
func (s *session) leave(tidy bool) (err error) {
	defer s.Close()
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	if s.joined {
		err = s.Resign(ctx, fedpro.CancelDeleteDivest)
	}
	if err == nil && tidy {
		err = unless(s.Destroy(ctx, s.federation), "FederatesCurrentlyJoined", noFederation, "Unauthorized")
	}
	return err
}
