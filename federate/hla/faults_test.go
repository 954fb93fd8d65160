package hla_test

import (
	"crypto/tls"
	"encoding/pem"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/federate/hla/rti"
	"github.com/opfor/opfor/federate/internal/stage"
)

func refused(t *testing.T, o hla.Options, want string) {
	t.Helper()
	f, err := hla.Join(t.Context(), o)
	if err == nil {
		f.Close()
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", o.URL, err, want)
	}
}

func TestWrongAddressesAreRefused(t *testing.T) {
	for url, want := range map[string]string{
		"":                           "is not rti://",
		"127.0.0.1:15164":            "is not rti://",
		"rti:Test":                   "is not rti://",
		"rti://127.0.0.1":            "names no federation",
		"rti://127.0.0.1:70000/Test": "port from 1 to 65535",
		"rti://me:secret@127.0.0.1/": "cannot hold a password",
		"java:":                      "names no federation",
		"java:Test":                  "needs a classpath",
	} {
		if err := (hla.Options{URL: url}).Check(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", url, err, want)
		}
	}
}

func TestFaultsOnJoiningAreNamed(t *testing.T) {
	t.Parallel()
	gone := serve(t, rti.Options{})
	gone.Close()
	refused(t, in(gone), "no RTI answers at "+gone.Addr())

	o := in(serve(t, rti.Options{Password: "swordfish"}))
	refused(t, o, "wants a password")
	o.Password = "haddock"
	refused(t, o, "refused the password")
	o.Password, o.Name = "swordfish", "Red"
	start(t, o, 1)
	refused(t, o, `already has a federate named "Red"`)
}

func TestMissingClassIsNamed(t *testing.T) {
	t.Parallel()
	unarmed := strings.Replace(ownFOM(), "<name>MunitionDetonation<", "<name>Bang<", 1)
	server := serve(t, rti.Options{})
	visit(t, server, unarmed)
	o := in(server)
	refused(t, o, "no interaction class MunitionDetonation")

	o.FOM = []string{filepath.Join(t.TempDir(), "fom.xml")}
	check(t, os.WriteFile(o.FOM[0], []byte(unarmed), 0o666))
	refused(t, o, "cannot play in the FOM given: no interaction class MunitionDetonation")
	check(t, os.WriteFile(o.FOM[0], []byte(ownFOM()), 0o666))
	start(t, o, 1) // the user's module supplies it

	server = serve(t, rti.Options{})
	visit(t, server, strings.Replace(ownFOM(), "<name>Human<", "<name>Soldier<", 1))
	start(t, in(server), 1).awaitNews(t, "no object class BaseEntity.PhysicalEntity.Lifeform.Human")
}

func TestTLSTrustsOnlyWhatItIsGiven(t *testing.T) {
	t.Parallel()
	source := httptest.NewTLSServer(nil) // only for its certificate, which is for 127.0.0.1
	source.Close()
	server := serve(t, rti.Options{TLS: &tls.Config{Certificates: source.TLS.Certificates}})
	o := hla.Options{URL: "rtis://" + server.Addr() + "/Test"}
	refused(t, o, "cannot trust")
	refused(t, in(server), "if it uses TLS, write rtis://")
	refused(t, hla.Options{URL: "rtis://" + serve(t, rti.Options{}).Addr() + "/Test"}, "if it does not use TLS, write rti://")
	o.Authority = filepath.Join(t.TempDir(), "rti.pem")
	check(t, os.WriteFile(o.Authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: source.Certificate().Raw}), 0o666))
	start(t, o, 1, tanks(2))
	start(t, o, 2).awaitRemote(t, 2)
}

func TestFederatesRejoinARestartedRTIWithNoEntityMissed(t *testing.T) {
	t.Parallel()
	server := serve(t, rti.Options{})
	red, blue := start(t, in(server), 1, tanks(3)), start(t, in(server), 2)
	blue.awaitRemote(t, 3)
	server.Close()
	red.awaitNews(t, "lost the RTI at "+server.Addr()+": dial tcp")
	red.frame.Entities[0].Damage = cgf.Destroyed
	red.Publish(red.frame, volley(0))
	if stage := red.federate.Counters().Stage; stage != hla.Rejoining {
		t.Errorf("it is %s", stage)
	}

	serve(t, rti.Options{Address: server.Addr()})
	eventually(t, "what happened meanwhile is seen", func() bool { r, _ := blue.sees("E1"); return r.Damage == cgf.Destroyed })
	red.awaitNews(t, "rejoined federation Test")
	if blue.awaitRemote(t, 3); blue.arrivals != 3 || red.federate.Counters().Unsent != 2 || red.federate.Counters().Rejoined != 1 {
		t.Errorf("%d arrivals, and %+v", blue.arrivals, red.federate.Counters())
	}
}

// relay passes connections on to an RTI, but nothing towards it while its lock is held.
type relay struct {
	sync.RWMutex
	net.Listener
}

func newRelay(t *testing.T, server *rti.Server) *relay {
	r := &relay{Listener: must(net.Listen("tcp", "127.0.0.1:0"))}
	t.Cleanup(func() { r.Close() })
	go func() {
		for near, err := r.Accept(); err == nil; near, err = r.Accept() {
			far := must(net.Dial("tcp", server.Addr()))
			go func() { _, _ = io.Copy(near, far); near.Close() }()
			go func() { _, _ = io.Copy(gated{r, far}, near); far.Close() }()
		}
	}()
	return r
}

type gated struct {
	*relay
	to io.Writer
}

func (g gated) Write(b []byte) (int, error) {
	g.RLock()
	defer g.RUnlock()
	return g.to.Write(b)
}

func TestStalledRTIHoldsUpNoTick(t *testing.T) {
	t.Parallel()
	const count, ticks = 200, 200 // far more updates than may be unanswered
	server := serve(t, rti.Options{})
	r := newRelay(t, server)
	red, blue := start(t, hla.Options{URL: "rti://" + r.Addr().String() + "/Test"}, 1, tanks(count)), start(t, in(server), 2)
	blue.awaitRemote(t, count)
	r.Lock()
	for range ticks {
		for i := range red.frame.Entities {
			red.frame.Entities[i].Position.Y += 2
		}
		stage.Tick(red.frame)
		red.Publish(red.frame, nil)
	}
	stage := red.federate.Counters().Stage
	r.Unlock()
	eventually(t, "the last positions arrive", func() bool {
		seen, _ := blue.sees("E200")
		return seen.Position.Y > red.frame.Entities[count-1].Position.Y-1
	})
	if stage != hla.Joined || red.federate.Counters().Rejoined > 0 {
		t.Error("the ticks waited until the RTI was given up")
	}
}
