package hla

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/looplab/fsm"
	"golang.org/x/sync/errgroup"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/fom"
)

// Stage is where a federate stands with its federation.
type Stage string

// The stages.
const (
	Joined    Stage = "joined"
	Rejoining Stage = "rejoining" // the RTI has gone
	Resigned  Stage = "resigned"
)

// The moves between stages.
const (
	lose   = "lose"
	rejoin = "rejoin"
	resign = "resign"
)

const (
	// resumeFor is how long a broken connection is mended in place, with nothing lost, before the federate joins afresh.
	resumeFor = 3 * time.Second
	// rejoinEvery is the wait between tries.
	rejoinEvery = time.Second
	// deferToCreator is how many tries a federate that came as a guest, with no FOM, leaves to the one that has the FOM.
	deferToCreator = 10
)

// Federate is a place in a federation. Give it to a federate.Link as a wire, or else Close it.
type Federate struct {
	*outgoing

	options Options
	address address
	name    string
	modules []*fom.Module
	tls     *tls.Config

	first *session
	life  *fsm.FSM
	link  *federate.Link // nil until Start
	stop  context.CancelFunc
	done  chan error // gets how the leaving went

	tally   tally
	closing sync.Once
}

type tally struct{ sent, received, malformed, refused, unsent, clashing, rejoined atomic.Uint64 }

// Counters are running totals of updates and interactions, unless they say otherwise.
type Counters struct {
	Federation string `json:"federation"`
	Stage      Stage  `json:"-"`
	Sent       uint64 `json:"sent"`
	Received   uint64 `json:"received"`
	Malformed  uint64 `json:"malformed"` // attributes and interactions that were skipped
	Refused    uint64 `json:"refused"`   // by the RTI
	Unsent     uint64 `json:"unsent"`    // interactions lost while the RTI was away or behind
	Clashing   uint64 `json:"clashing"`  // from another federate with our site and application
	Rejoined   uint64 `json:"rejoined"`  // times
	Remote     int    `json:"-"`         // entities present now
}

// Join joins a federation, and creates it if need be. Nothing is sent or heard until Start. The context bounds only this call.
func Join(ctx context.Context, o Options) (f *Federate, err error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	unique := "Opfor-" + rand.Text()[:6]
	f = &Federate{options: o, name: cmp.Or(o.Name, unique), done: make(chan error, 1)}
	f.outgoing = newOutgoing(newDirectory(unique), &f.tally)
	f.address, _ = parseURL(o.URL) // it has been checked
	if f.modules, err = o.modules(); err != nil {
		return nil, err
	}
	if f.address.scheme == "rtis" {
		if f.tls, err = o.tls(); err != nil {
			return nil, err
		}
	}
	if f.first, err = f.open(ctx, true); err != nil {
		return nil, err
	}
	f.life = fsm.NewFSM(string(Joined), fsm.Events{
		{Name: lose, Src: []string{string(Joined)}, Dst: string(Rejoining)},
		{Name: rejoin, Src: []string{string(Rejoining)}, Dst: string(Joined)},
		{Name: resign, Src: []string{string(Joined), string(Rejoining)}, Dst: string(Resigned)},
	}, nil)
	return f, nil
}

// Name returns the name under which it joins.
func (f *Federate) Name() string { return f.name }

func (f *Federate) move(name string) { _ = f.life.Event(context.Background(), name) } // each is made only where it can be

// Start begins to send and to hear for a link.
func (f *Federate) Start(link *federate.Link) {
	var ctx context.Context
	ctx, f.stop = context.WithCancel(context.Background())
	f.link, f.directory.ours = link, link.Numbering.Owns
	host, _, _ := net.SplitHostPort(f.address.host)
	if ip, _ := netip.ParseAddr(host); f.options.Password != "" && f.address.scheme == "rti" && !ip.IsLoopback() && host != "localhost" {
		link.Alerts.Addf("the password went to %v unencrypted; use rtis:// if it offers TLS", f.address)
	}
	go func() { f.done <- f.attend(ctx) }()
}

// attend stays in the federation until the context ends, and returns how the leaving went.
func (f *Federate) attend(ctx context.Context) error {
	for s := f.first; s != nil; s = f.rejoin(ctx) {
		if len(s.verdict.Limits) > 0 {
			f.link.Alerts.Addf("the FOM of federation %s has %s, so that goes unsaid", s.federation, listed(s.verdict.Limits))
		}
		err := f.stay(ctx, s)
		if err == nil {
			return s.leave(true)
		}
		_ = s.leave(false) // it is most likely gone
		if ctx.Err() != nil {
			return err
		}
		f.move(lose)
		if lost, ok := errors.AsType[*fedpro.LostError](err); ok {
			err = lost.Cause
		}
		f.link.Alerts.Sayf("lost %v: %v; the exercise goes on, and will rejoin", f.address, err)
	}
	return nil
}

// stay sends and hears until the RTI is lost, or the context ends and all has been sent.
func (f *Federate) stay(ctx context.Context, s *session) error {
	// Once we are leaving, an RTI that takes nothing more is cut off.
	working, quit := context.WithCancel(context.Background())
	defer quit()
	go func() {
		select {
		case <-ctx.Done():
		case <-working.Done():
		}
		select {
		case <-time.After(leaveTimeout):
			s.Close()
		case <-working.Done():
		}
	}()
	group, alive := errgroup.WithContext(working)
	out, in := newSender(f, s), newReceiver(f, s)
	f.connect(true)
	defer f.connect(false)
	defer in.release()
	errLeaving := errors.New("leaving")
	group.Go(func() error { return in.run(alive, out) })
	group.Go(func() error { return cmp.Or(out.run(alive, ctx.Done()), errLeaving) })
	if err := group.Wait(); !errors.Is(err, errLeaving) {
		return err
	}
	return nil
}

// rejoin returns a new session, or nil if the context ends first.
func (f *Federate) rejoin(ctx context.Context) *session {
	guest, waited := !f.first.created && len(f.options.FOM) == 0, 0
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(rejoinEvery):
		}
		s, err := f.open(ctx, !guest || waited >= deferToCreator)
		switch {
		case err == nil:
			f.move(rejoin)
			f.tally.rejoined.Add(1)
			f.link.Alerts.Sayf("rejoined federation %s", s.federation)
			return s
		case absent(err):
			waited++
		case ctx.Err() == nil:
			f.link.Alerts.Addf("cannot rejoin yet: %v", err)
		}
	}
}

// Counters returns the totals so far. It is safe for concurrent use.
func (f *Federate) Counters() Counters {
	t := &f.tally
	c := Counters{
		Federation: f.address.federation, Stage: Stage(f.life.Current()), Sent: t.sent.Load(), Received: t.received.Load(),
		Malformed: t.malformed.Load(), Refused: t.refused.Load(), Unsent: t.unsent.Load(), Clashing: t.clashing.Load(), Rejoined: t.rejoined.Load(),
	}
	if f.link != nil && f.link.Remotes != nil {
		c.Remote = f.link.Remotes.Tally().Remote
	}
	return c
}

// Close sends what is waiting, resigns, and destroys the federation if no one else is in it. A second call does nothing. An RTI
// that does not answer is no error: it drops a federate that has gone.
func (f *Federate) Close() error {
	f.closing.Do(func() {
		defer f.move(resign)
		if f.link == nil {
			_ = f.first.leave(f.first.created)
			return
		}
		f.stop()
		if err := <-f.done; err != nil {
			f.link.Alerts.Sayf("could not resign from federation %s in good order: %v", f.address.federation, err)
		}
	})
	return nil
}
