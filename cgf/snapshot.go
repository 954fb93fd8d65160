package cgf

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// Snapshot is a copy of a world's state that later steps leave alone.
type Snapshot struct{ state state }

// Snapshot copies the state. That is quick; encoding it is not, and may be done on another goroutine.
func (w *World) Snapshot() *Snapshot {
	s := w.state
	s.Frame = Frame{}
	w.state.Frame.CopyTo(&s.Frame)
	s.Drives, s.Gunners, s.Signs, s.Echoes = slices.Clone(s.Drives), slices.Clone(s.Gunners), slices.Clone(s.Signs), slices.Clone(s.Echoes)
	s.Units, s.Wakes = slices.Clone(s.Units), slices.Clone(s.Wakes)
	s.Rounds, s.Messages, s.Routes.Jobs = slices.Clone(s.Rounds), slices.Clone(s.Messages), slices.Clone(s.Routes.Jobs)
	s.Touches, s.Services = slices.Clone(s.Touches), slices.Clone(s.Services)
	for i := range s.Units {
		u := &s.Units[i]
		u.Contacts, u.Fight.Missions = slices.Clone(u.Contacts), slices.Clone(u.Fight.Missions)
		u.Fight.Missiles = slices.Clone(u.Fight.Missiles)
	}
	return &Snapshot{s}
}

// MarshalBinary encodes the snapshot. Equal states give equal bytes. Only the same build is sure to read them.
func (s *Snapshot) MarshalBinary() ([]byte, error) { return s.AppendBinary(nil) }

// AppendBinary is MarshalBinary after other bytes.
func (s *Snapshot) AppendBinary(before []byte) ([]byte, error) {
	// A large world takes 100 MB, so a buffer that grew by doubling would set the peak of memory.
	const perEntity, perUnit, perContact = 800, 900, 80 // bytes, with some to spare
	size := perEntity*len(s.state.Frame.Entities) + perUnit*len(s.state.Units)
	for i := range s.state.Units {
		size += perContact * len(s.state.Units[i].Contacts)
	}
	buffer := bytes.NewBuffer(slices.Grow(before, size))
	err := encoder.MarshalToBuffer(&s.state, buffer)
	return buffer.Bytes(), err
}

// Restore returns the world that a snapshot's bytes hold. It goes on exactly as the original did.
func Restore(config Config, data []byte) (*World, error) {
	var s state
	if err := decoder.Unmarshal(data, &s); err != nil {
		return nil, fmt.Errorf("this build cannot read the checkpoint: %w", err)
	}
	w := assemble(config, s)
	w.prepareRoutes()
	return w, nil
}

// commandTypes lists the commands. A command's place here is its tag in recordings, so new ones go at the end.
var commandTypes = []Command{
	Order{}, SetROE{}, SetFormation{}, SetPosture{}, SetDifficulty{}, Send{}, AddUnit{}, Reinforce{}, RemoveUnit{}, Place{},
	Revive{}, Refill{}, Inflict{}, TestRound{}, SetWeather{}, Reseed{}, Reflect{}, Forget{}, RemoteFire{}, RemoteDetonation{},
	RemoteSmoke{}, ReflectAggregates{}, RemoteCollision{}, RemoteService{}, RemoveEntity{},
}

func commandName(c Command) string { return reflect.Indirect(reflect.ValueOf(c)).Type().Name() }

var encoder, decoder = func() (cbor.UserBufferEncMode, cbor.DecMode) {
	const firstTag = 70000 // in the range that CBOR leaves to applications
	tags := cbor.NewTagSet()
	for i, c := range commandTypes {
		must(tags, tags.Add(cbor.TagOptions{EncTag: cbor.EncTagRequired, DecTag: cbor.DecTagRequired}, reflect.TypeOf(c), firstTag+uint64(i)))
	}
	return must(cbor.EncOptions{NilContainers: cbor.NilContainerAsEmpty}.UserBufferEncModeWithTags(tags)),
		must(cbor.DecOptions{MaxArrayElements: math.MaxInt32, UTF8: cbor.UTF8DecodeInvalid}.DecModeWithTags(tags))
}()

// must is for set-up that can fail only by a mistake in this file.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// EncodeCommands returns commands as bytes, for a recording.
func EncodeCommands(commands []Command) ([]byte, error) { return encoder.Marshal(commands) }

// DecodeCommands reads what EncodeCommands wrote.
func DecodeCommands(data []byte) (commands []Command, err error) {
	err = decoder.Unmarshal(data, &commands)
	return commands, err
}
