package rti_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/internal/wire"
	"github.com/opfor/opfor/federate/hla/rti"
)

// A raw is a client that writes its own frames, and reads only when told to.
type raw struct {
	net.Conn
	frames *fedpro.FrameReader
	last   fedpro.Frame
	heard  []wire.Callback
}

func dialRaw(t testing.TB, server *rti.Server) *raw {
	conn := must(net.Dial("tcp", server.Addr()))
	t.Cleanup(func() { conn.Close() })
	same(t, conn.SetDeadline(time.Now().Add(patience)), nil)
	r := &raw{Conn: conn, frames: fedpro.NewFrameReader(conn)}
	must(r.Write(fedpro.Frame{Type: fedpro.FrameNewSession, Payload: fedpro.Words(1)}.Append(nil)))
	r.last.Session = must(r.frames.Read()).Session
	return r
}

// exchange sends a frame, and returns the next that is not a callback.
func (r *raw) exchange(kind fedpro.FrameType, payload []byte) fedpro.Frame {
	r.last.Sequence++
	r.last.Type, r.last.Payload = kind, payload
	must(r.Write(r.last.Append(nil)))
	for {
		frame := must(r.frames.Read())
		if r.last.LastReceived = frame.Sequence; frame.Type != fedpro.FrameCallback {
			return frame
		}
		kind, _, _, _ := wire.Cut(frame.Payload)
		r.heard = append(r.heard, wire.Callback(kind))
	}
}

// call returns the name of the exception, if there is one.
func (r *raw) call(call wire.Call, request proto.Message) string {
	response := r.exchange(fedpro.FrameCall, wire.AppendField(nil, int(call), must(proto.Marshal(request))))
	field, body, _, _ := wire.Cut(response.Payload[4:])
	var exception wire.Exception
	if field == wire.ExceptionField && proto.Unmarshal(body, &exception) != nil {
		panic("malformed exception")
	}
	return exception.Name
}

func opaque[H ~string](handle H) *wire.Opaque { return &wire.Opaque{Data: []byte(handle)} }

// joinRaw joins "war" and subscribes to tanks, with the handles that another federate has looked up.
func joinRaw(t testing.TB, server *rti.Server, p *peer) *raw {
	r := dialRaw(t, server)
	attributes := &wire.HandleSet{Handles: list(opaque(p.place), opaque(p.smoke))}
	same(t, list(
		r.call(wire.Call_Connect, nil),
		r.call(wire.Call_JoinFederationExecutionWithName, &wire.Joining{Name: "raw", Federation: "war"}),
		r.call(wire.Call_SubscribeObjectClassAttributes, &wire.Members{Subject: opaque(p.tank), Members: attributes}),
		r.call(wire.Call_PublishObjectClassAttributes, &wire.Members{Subject: opaque(p.tank), Members: attributes}),
	), make([]string, 4))
	return r
}

func TestBrokenConnectionsLoseAndRepeatNothing(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := player(t, server, "a"), player(t, server, "b")
	tank := a.newTank()
	expect[fedpro.Discovered](b)
	const updates = 20_000
	go func() {
		for i := 0; i < updates && a.Update(tank, list(value(a.place, fmt.Sprint(i))), nil) == nil; i++ {
			if i%3000 == 0 {
				a.cut(false)
			}
		}
	}()
	for i := range updates {
		if i%3500 == 0 {
			b.cut(false)
		}
		if got := string(expect[fedpro.Reflected](b).Values[0].Data); got != fmt.Sprint(i) {
			t.Fatalf("update %d is %s", i, got)
		}
	}
	b.quiet()
}

func TestFederateThatStopsReadingIsShedAndThenResigned(t *testing.T) {
	log := make(chan string, 100)
	server := listen(t, rti.Options{Backlog: 1 << 20, Log: func(line string) { log <- line }})
	a, b := player(t, server, "a"), player(t, server, "b")
	joinRaw(t, server, a)
	tank := a.newTank()
	expect[fedpro.Discovered](b)
	flood := func(attribute fedpro.Member) {
		for range 200 {
			a.ok(a.Update(tank, list(fedpro.Value{Member: attribute, Data: make([]byte, 10_000)}), nil))
			expect[fedpro.Reflected](b)
			b.quiet()
		}
	}
	flood(a.smoke)
	must(a.Federate(a.ctx, "raw"))
	flood(a.place)
	_, err := a.Federate(a.ctx, "raw")
	a.refused(err, "NameNotFound")
	var lines []string
	for len(log) > 0 {
		lines = append(lines, <-log)
	}
	for _, want := range list(`"raw" is slow: 128 best-effort messages dropped`, `"raw" was resigned from "war": it fell too far behind`) {
		if !strings.Contains(strings.Join(lines, "\n"), want) {
			t.Errorf("no %q in %q", want, lines)
		}
	}
}

func TestSilentFederateIsResignedButHeartbeatsKeepOneAlive(t *testing.T) {
	server := listen(t, rti.Options{Timeout: 500 * time.Millisecond, Resume: time.Millisecond})
	a := &peer{t: t, ctx: t.Context(), Client: must(fedpro.Connect(t.Context(), fedpro.Options{Address: server.Addr(), Heartbeat: 10 * time.Millisecond}))}
	defer a.Close()
	silent := player(t, server, "silent")
	_, _, err := a.Join(a.ctx, "war", "a", "test")
	a.ok(err)
	a.ok(a.Subscribe(a.ctx, silent.tank, list(silent.place)))
	silent.newTank()
	silent.mu.Lock()
	silent.dead = true
	silent.mu.Unlock()
	expect[fedpro.Discovered](a)
	expect[fedpro.Removed](a)
}

func TestClientEndsWhenTheRTIGoes(t *testing.T) {
	server := listen(t, rti.Options{})
	client := must(fedpro.Connect(t.Context(), fedpro.Options{Address: server.Addr(), Resume: -1}))
	server.Close()
	<-client.Done()
	if err := client.Update("", nil, nil); err == nil || !strings.Contains(err.Error(), "lost the RTI at "+server.Addr()) {
		t.Fatal(err)
	}
}

func TestOtherAddressesNeedAPassword(t *testing.T) {
	for _, address := range list("0.0.0.0:0", ":0", "[::]:0") {
		if _, err := rti.Listen(rti.Options{Address: address}); !errors.Is(err, rti.ErrNeedsPassword) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestPasswordAndTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // for its certificate
	donor.Close()
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(donor.Certificate())
	server := listen(t, rti.Options{Password: "sésame", TLS: &tls.Config{Certificates: donor.TLS.Certificates}})
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for want, options := range map[string]fedpro.Options{
		"needs a password":     {TLS: trust},
		"wrong password":       {TLS: trust, Password: "sesame"},
		"whether it wants TLS": {Password: "sésame"},
		"certificate":          {TLS: &tls.Config{RootCAs: x509.NewCertPool()}, Password: "sésame"},
	} {
		options.Address = server.Addr()
		if _, err := fedpro.Connect(ctx, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	client := must(fedpro.Connect(ctx, fedpro.Options{Address: server.Addr(), TLS: trust, Password: "sésame"}))
	defer client.Close()
	same(t, client.Create(ctx, "war", list(testFOM), fedpro.FloatTime), nil)
}

func TestNothingIsServedBeforeThePassword(t *testing.T) {
	r := dialRaw(t, listen(t, rti.Options{Password: "secret"}))
	same(t, r.call(wire.Call_Connect, nil), "Unauthorized")
	same(t, r.call(wire.Call_ListFederationExecutions, nil), "NotConnected")
	must(r.Write(fedpro.Words(1 << 20)))
	_, err := r.frames.Read()
	same(t, err, io.EOF)
}

func TestOversizedFrameEndsOnlyItsOwnSession(t *testing.T) {
	server := listen(t, rti.Options{})
	a := player(t, server, "a")
	r := joinRaw(t, server, a)
	must(r.Write(fedpro.Words(fedpro.MaxFrame + 1)))
	_, err := r.frames.Read()
	same(t, err, io.EOF)
	_, err = a.Federate(a.ctx, "raw")
	a.refused(err, "NameNotFound")
	if err := a.Send(a.shot, nil, make([]byte, fedpro.MaxFrame)); err == nil {
		t.Error("the client sent an oversized frame")
	}
	a.quiet()
}

func TestWhatIsLackingGetsTheStandardsException(t *testing.T) {
	server := listen(t, rti.Options{})
	r := joinRaw(t, server, player(t, server, "a"))
	same(t, r.call(wire.Call_SetServiceReportingSwitch, &wire.Flag{Value: true}), "RTIinternalError")
	same(t, r.call(9999, nil), "RTIinternalError")
	byURL := &wire.Module{Source: &wire.Module_Url{Url: "file:missing.xml"}}
	same(t, r.call(wire.Call_CreateFederationExecution, &wire.CreationFromOne{Federation: "x", Module: byURL}), "CouldNotOpenFOM")
	same(t, r.exchange(fedpro.FrameTerminated, nil).Type, fedpro.FrameTerminatedByMAK)
}

func TestPublisherIsAdvisedOfWhatOthersWant(t *testing.T) {
	server := listen(t, rti.Options{})
	a := join(t, server, "a")
	r := joinRaw(t, server, a)
	for _, call := range list(wire.Call_SetObjectClassRelevanceAdvisorySwitch, wire.Call_SetAttributeRelevanceAdvisorySwitch, wire.Call_SetInteractionRelevanceAdvisorySwitch) {
		same(t, r.call(call, &wire.Flag{Value: true}), "")
	}
	same(t, r.call(wire.Call_PublishInteractionClass, &wire.Subject{Subject: opaque(a.burst)}), "")
	same(t, r.call(wire.Call_RegisterObjectInstance, &wire.Subject{Subject: opaque(a.tank)}), "")
	hears := func(want ...wire.Callback) {
		t.Helper()
		r.exchange(fedpro.FrameHeartbeat, nil)
		same(t, r.heard, want)
		r.heard = nil
	}
	a.ok(a.Subscribe(a.ctx, a.tank, list(a.turret)))
	hears()
	a.ok(a.Unsubscribe(a.ctx, a.tank))
	a.ok(a.Subscribe(a.ctx, a.vehicle, list(a.place)))
	a.ok(a.SubscribeInteraction(a.ctx, a.shot))
	hears(wire.Callback_TurnUpdatesOnForObjectInstance, wire.Callback_StartRegistrationForObjectClass, wire.Callback_TurnInteractionsOn)
	a.ok(a.Resign(a.ctx, fedpro.NoAction))
	hears(wire.Callback_TurnUpdatesOffForObjectInstance, wire.Callback_StopRegistrationForObjectClass, wire.Callback_TurnInteractionsOff)
}

// FuzzCalls makes a run of calls whose arguments are small handles in every layout, or bytes as they come.
// The RTI must answer each, and go on serving another federate.
func FuzzCalls(f *testing.F) {
	for shape := range byte(8) {
		var every []byte
		for call := byte(wire.Call_RegisterFederationSynchronizationPoint); call <= byte(wire.Call_GetNonRegulatedGrantSwitch); call++ {
			if call != byte(wire.Call_RequestFederationSave) && call != byte(wire.Call_RequestFederationSaveWithTime) {
				every = append(every, call, shape*37, shape+call*8)
			}
		}
		f.Add(every)
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		server := listen(t, rti.Options{})
		a := player(t, server, "a").keepTime(1)
		tank := a.newTank()
		r := joinRaw(t, server, a)
		var arguments [][]byte
		for _, h := range list(string(tank), string(a.tank), string(a.shot), "\x00\x00\x00\x01", "\x00\x00\x00\x07", "\x40\x00\x00\x00\x00\x00\x00\x00") {
			arguments = append(arguments, wire.AppendField(nil, 1, h))
		}
		set := wire.AppendOpaque(nil, 1, a.place)
		arguments = append(arguments, nil, set, wire.AppendOpaque(nil, 1, a.privilege), wire.AppendOpaque(nil, 1, "\x00\x00\x00\x01"),
			wire.AppendOpaque(nil, 1, "\x00\x00\x00\x07"), wire.AppendValue(nil, a.place, nil), wire.AppendField(nil, 1, wire.AppendField(nil, 1, set)), script[:min(9, len(script))])
		for ; len(script) >= 3; script = script[3:] {
			var body []byte
			for field, pick := range list(script[1]&15, script[1]>>4, script[2]&15, script[2]>>4) {
				if int(pick) < len(arguments) {
					body = wire.AppendField(body, field+1, arguments[pick])
				}
			}
			response := r.exchange(fedpro.FrameCall, wire.AppendField(nil, int(script[0]), body))
			same(t, bytes.HasPrefix(response.Payload, fedpro.Words(r.last.Sequence)), true)
		}
		r.exchange(fedpro.FrameTerminate, nil)
		must(a.ObjectClass(a.ctx, "Vehicle"))
	})
}
