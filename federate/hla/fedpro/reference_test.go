package fedpro

import (
	"bytes"
	"context"
	"encoding/hex"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

func referenceLines(t *testing.T, name string) []string {
	text, err := os.ReadFile("../../../../shared/data/hla/" + name)
	if err != nil {
		t.Skip("the reference data is absent")
	}
	return strings.Split(string(text), "\n")
}

func TestServiceNumbersAreTheStandards(t *testing.T) {
	checked := 0
	for _, line := range referenceLines(t, "fedpro-messages.tsv") {
		columns := append(strings.Split(line, "\t"), "", "", "")
		number, _ := strconv.Atoi(columns[2])
		got, known := map[string]string{
			"CallRequest":     wire.Call(number).String() + "Request",
			"CallResponse":    wire.Call(number-1).String() + "Response",
			"CallbackRequest": wire.Callback(number).String(),
		}[columns[0]]
		if known && columns[3] != "ExceptionData" {
			if checked++; got != columns[3] {
				t.Errorf("%s field %d is %s, not %s", columns[0], number, columns[3], got)
			}
		}
	}
	if want := 2*178 + 62; checked != want {
		t.Errorf("checked %d, want %d", checked, want)
	}
}

// A recorded is a frame of the conversation of Pitch's client.
type recorded struct {
	Frame
	fromClient bool
}

func conversation(t *testing.T) (frames []recorded) {
	for _, line := range referenceLines(t, "fedpro-pitch-client.txt") {
		if line == "" || line[0] == '#' {
			continue
		}
		raw, err := hex.DecodeString(strings.ReplaceAll(line[1:], " ", ""))
		if err != nil {
			t.Fatal(err)
		}
		frame, err := NewFrameReader(bytes.NewReader(raw)).Read()
		if err != nil || !bytes.Equal(frame.Append(nil), raw) {
			t.Fatalf("%s: %v", line, err)
		}
		frames = append(frames, recorded{frame, line[0] == 'C'})
	}
	return frames
}

// play takes the server's part. Each of our frames must be Pitch's, byte for byte, with two exceptions.
// Pitch zips its modules, and it is not
// fixed how much has been received at the moment of sending.
func play(t *testing.T, script []recorded, conns <-chan net.Conn) {
	var conn net.Conn
	var frames *FrameReader
	for _, want := range script {
		if !want.fromClient {
			_, _ = conn.Write(want.Append(nil)) // the next read shows a failure
			continue
		}
		greeting := want.Type == FrameNewSession || want.Type == FrameResume
		if greeting {
			if conn != nil {
				conn.Close()
			}
			conn = <-conns
			frames = NewFrameReader(conn)
		}
		got, err := frames.Read()
		if !greeting {
			got.LastReceived = want.LastReceived
		}
		if want.Type == FrameResume {
			// Pitch holds all of its history, and we only what is unacknowledged.
			want.Payload = Words(want.Word(0), 9)
		}
		if want.Type == FrameCall && bytes.Contains(want.Payload, []byte("PK\x03\x04")) {
			ours, _, _, _ := wire.Cut(got.Payload)
			if theirs, _, _, _ := wire.Cut(want.Payload); ours == theirs {
				got.Payload = want.Payload
			}
		}
		if err != nil || !bytes.Equal(got.Append(nil), want.Append(nil)) {
			t.Errorf("sent %x (%v)\nPitch sent %x", got.Append(nil), err, want.Append(nil))
			break
		}
	}
	conn.Close()
}

func TestClientSaysWhatPitchsClientSaid(t *testing.T) {
	script, conns, played := conversation(t), make(chan net.Conn, 1), make(chan struct{})
	go func() {
		defer close(played)
		play(t, script, conns)
	}()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := Connect(ctx, Options{Heartbeat: time.Hour, Dial: func(context.Context) (net.Conn, error) {
		near, far := net.Pipe()
		conns <- far
		return near, nil
	}})
	ok(err)
	modules := []Module{{Name: "Chat-hla4.xml"}}
	ok(c.Destroy(ctx, "ChatRoom"))
	ok(c.Create(ctx, "ChatRoom", modules, FloatTime))
	self, _, err := c.Join(ctx, "ChatRoom", "", "Chat", modules...)
	ok(err)
	communication, err := c.InteractionClass(ctx, "Communication")
	ok(err)
	message, err := c.Parameter(ctx, communication, "Message")
	ok(err)
	sender, err := c.Parameter(ctx, communication, "Sender")
	ok(err)
	ok(c.SubscribeInteraction(ctx, communication))
	ok(c.PublishInteraction(ctx, communication)) // the connection breaks here
	participant, err := c.ObjectClass(ctx, "Participant")
	ok(err)
	name, err := c.Attribute(ctx, participant, "Name")
	ok(err)
	directed := members(participant, []Member{Member(communication)}, nil)
	ok(c.call(ctx, wire.Call_SubscribeObjectClassDirectedInteractions, directed, nil))
	ok(c.call(ctx, wire.Call_PublishObjectClassDirectedInteractions, directed, nil))
	ok(c.Subscribe(ctx, participant, []Member{name}))
	ok(c.Publish(ctx, participant, []Member{name}))
	ok(c.ReserveName("alice"))
	callbacks, err := c.Next(ctx)
	ok(err)
	if self != "\x00\x00\x00\x01" || callbacks[0] != (NameReserved{"alice", true}) {
		t.Errorf("joined as %x, and got %v", self, callbacks)
	}
	objects, err := c.Register(ctx, Registration{Class: participant, Name: "alice"})
	ok(err)
	ok(c.Update(objects[0], []Value{{name, wire.EncodeText("alice")}}, nil))
	ok(c.Send(communication, []Value{{message, wire.EncodeText("hello")}, {sender, wire.EncodeText("alice")}}, nil))
	c.session.Send(FrameHeartbeat, nil, nil)
	c.session.Send(FrameHeartbeat, nil, nil)
	ok(c.Resign(ctx, DeleteThenDivest))
	ok(c.Destroy(ctx, "ChatRoom"))
	c.Close()
	<-played
}
