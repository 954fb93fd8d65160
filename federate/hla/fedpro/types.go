package fedpro

import (
	"errors"
	"fmt"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// Handles are the RTI's names for things. They are opaque bytes, fit for use as map keys.
type (
	// Federate is a joined federate.
	Federate string
	// ObjectClass is a class of objects.
	ObjectClass string
	// InteractionClass is a class of interactions.
	InteractionClass string
	// Member is an attribute of an object class, or a parameter of an interaction class.
	Member string
	// Object is an instance of an object class.
	Object string
	// Dimension is an axis of regions.
	Dimension string
	// Region is a range on each of some dimensions.
	Region string
	// Retraction names a timestamped message, so that it can be taken back.
	Retraction string
	// Transport is a transportation type, such as HLAreliable.
	Transport string
)

// A Value is the encoded value of an attribute or a parameter.
type Value struct {
	Member Member
	Data   []byte
}

// Time is a logical time, or an interval of it, in the federation's own unit.
// Under HLAinteger64Time it is rounded to a whole number.
type Time float64

// TimeType names a representation of logical time.
type TimeType = wire.TimeType

// The types of logical time.
const (
	FloatTime   = wire.FloatTime
	IntegerTime = wire.IntegerTime
)

// A Module is a FOM module: the name of its file, and its XML.
type Module struct {
	Name    string
	Content []byte
}

// Order is the order in which messages are delivered.
type Order uint32

// The orders.
const (
	ReceiveOrder Order = iota
	TimestampOrder
)

// ResignAction says what becomes of a resigning federate's objects.
type ResignAction uint32

// The resign actions.
const (
	Divest ResignAction = iota
	DeleteObjects
	CancelAcquisitions
	DeleteThenDivest
	CancelDeleteDivest
	NoAction
)

// An Exception is an RTI's refusal of a call.
type Exception struct {
	Service string // the call, such as "JoinFederationExecutionWithName"
	Name    string // the standard's name for the fault, such as "FederationExecutionDoesNotExist"
	Details string
}

func (e *Exception) Error() string {
	return fmt.Sprintf("the RTI refused %s: %s: %s", e.Service, e.Name, e.Details)
}

// IsException reports whether err is, or wraps, the standard's exception of that name.
func IsException(err error, name string) bool {
	var exception *Exception
	return errors.As(err, &exception) && exception.Name == name
}

func opaque[H ~string](handle H) *wire.Opaque { return &wire.Opaque{Data: []byte(handle)} }

func subject[H ~string](handle H) *wire.Subject { return &wire.Subject{Subject: opaque(handle)} }

func handleSet[H ~string](handles []H) *wire.HandleSet {
	set := &wire.HandleSet{}
	for _, handle := range handles {
		set.Handles = append(set.Handles, opaque(handle))
	}
	return set
}

func handlesOf[H ~string](set *wire.HandleSet) []H {
	var handles []H
	for _, handle := range set.GetHandles() {
		handles = append(handles, H(handle.GetData()))
	}
	return handles
}

func members[H ~string](of H, attributes []Member, tag []byte) *wire.Members {
	return &wire.Members{Subject: opaque(of), Members: handleSet(attributes), Tag: tag}
}
