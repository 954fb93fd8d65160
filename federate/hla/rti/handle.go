package rti

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// A handle names a federate, class, member, object, dimension, region or transport. Zero is none.
type handle uint32

func handleOf(data []byte) handle {
	if len(data) != 4 {
		return 0
	}
	return handle(binary.BigEndian.Uint32(data))
}

func handleIn(opaque *wire.Opaque) handle { return handleOf(opaque.GetData()) }

func (h handle) bytes() []byte { return binary.BigEndian.AppendUint32(make([]byte, 0, 4), uint32(h)) }

func (h handle) opaque() *wire.Opaque { return &wire.Opaque{Data: h.bytes()} }

func (h handle) subject() *wire.Subject { return &wire.Subject{Subject: h.opaque()} }

// handlesIn returns a set's handles in order, each once.
func handlesIn(set *wire.HandleSet) []handle {
	var handles []handle
	for _, opaque := range set.GetHandles() {
		handles = append(handles, handleIn(opaque))
	}
	slices.Sort(handles)
	return slices.Compact(handles)
}

func handleSet(handles []handle) *wire.HandleSet {
	set := &wire.HandleSet{}
	for _, h := range handles {
		set.Handles = append(set.Handles, h.opaque())
	}
	return set
}

// without returns a copy of list that lacks the given items.
func without[T comparable](list []T, gone ...T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return slices.Contains(gone, item) })
}

// union returns a new list of the handles in either.
func union(a, b []handle) []handle { return append(without(a, b...), b...) }

// A refusal is one of the standard's exceptions.
type refusal struct{ name, details string }

func (r refusal) Error() string { return r.name + ": " + r.details }

func refuse(name, format string, args ...any) error {
	return refusal{name, fmt.Sprintf(format, args...)}
}

func exceptionOf(err error) *wire.Exception {
	r := refusal{"RTIinternalError", err.Error()}
	errors.As(err, &r)
	return &wire.Exception{Name: r.name, Details: strings.ToValidUTF8(r.details, "?")}
}

// encode returns the bytes of a message, which may be nil.
func encode(message proto.Message) []byte {
	if message == nil {
		return nil
	}
	// Marshal's one complaint is of text that is not UTF-8, and it writes the bytes even then.
	b, _ := proto.Marshal(message)
	return b
}
