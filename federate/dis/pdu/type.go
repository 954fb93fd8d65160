package pdu

import "strconv"

// Type says what a PDU is.
type Type uint8

// The types whose bodies this package knows.
const (
	TypeEntityState Type = 1
	TypeFire        Type = 2
	TypeDetonation  Type = 3
	TypeStartResume Type = 13
	TypeStopFreeze  Type = 14
	TypeAcknowledge Type = 15
)

var typeNames = map[Type]string{
	1: "Entity State", 2: "Fire", 3: "Detonation", 4: "Collision",
	5: "Service Request", 6: "Resupply Offer", 7: "Resupply Received", 8: "Resupply Cancel", 9: "Repair Complete", 10: "Repair Response",
	11: "Create Entity", 12: "Remove Entity", 13: "Start/Resume", 14: "Stop/Freeze", 15: "Acknowledge", 16: "Action Request",
	17: "Action Response", 18: "Data Query", 19: "Set Data", 20: "Data", 21: "Event Report", 22: "Comment",
	23: "Electromagnetic Emission", 24: "Designator", 25: "Transmitter", 26: "Signal", 27: "Receiver", 28: "IFF",
	29: "Underwater Acoustic", 31: "Intercom Signal", 32: "Intercom Control", 33: "Aggregate State", 35: "Transfer Ownership",
	41: "Environmental Process", 67: "Entity State Update", 72: "Attribute",
}

// String returns the standard's name for a common type, and otherwise its number.
func (t Type) String() string {
	if name, ok := typeNames[t]; ok {
		return name
	}
	return "Type " + strconv.Itoa(int(t))
}

// Radio reports whether PDUs of the type carry radio or intercom traffic.
func (t Type) Radio() bool { return t >= 25 && t <= 27 || t == 31 || t == 32 }
