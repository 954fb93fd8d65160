package pdu

import (
	"fmt"
	"strconv"

	"github.com/opfor/opfor/cgf/problem"
)

// Type says what a PDU is.
type Type uint8

// The types whose bodies this package knows.
const (
	TypeEntityState          Type = 1
	TypeFire                 Type = 2
	TypeDetonation           Type = 3
	TypeCollision            Type = 4
	TypeServiceRequest       Type = 5
	TypeResupplyOffer        Type = 6
	TypeResupplyReceived     Type = 7
	TypeResupplyCancel       Type = 8
	TypeRepairComplete       Type = 9
	TypeRepairResponse       Type = 10
	TypeCreateEntity         Type = 11
	TypeRemoveEntity         Type = 12
	TypeStartResume          Type = 13
	TypeStopFreeze           Type = 14
	TypeAcknowledge          Type = 15
	TypeActionRequest        Type = 16
	TypeActionResponse       Type = 17
	TypeDataQuery            Type = 18
	TypeSetData              Type = 19
	TypeData                 Type = 20
	TypeEventReport          Type = 21
	TypeComment              Type = 22
	TypeEmission             Type = 23
	TypeDesignator           Type = 24
	TypeTransmitter          Type = 25
	TypeSignal               Type = 26
	TypeReceiver             Type = 27
	TypeIFF                  Type = 28
	TypeAggregateState       Type = 33
	TypeTransferOwnership    Type = 35
	TypeEnvironmentalProcess Type = 41
	TypeEntityStateUpdate    Type = 67
	TypeAttribute            Type = 72
)

// The protocol families.
const (
	familyEntity      = 1
	familyWarfare     = 2
	familyLogistics   = 3
	familyRadio       = 4
	familyManagement  = 5
	familyEmission    = 6
	familyOwnership   = 7
	familyEnvironment = 9
)

var types = [256]struct {
	name   string
	family uint8
	empty  func() PDU
}{
	TypeEntityState:          {"Entity State", familyEntity, func() PDU { return new(EntityState) }},
	TypeFire:                 {"Fire", familyWarfare, func() PDU { return new(Fire) }},
	TypeDetonation:           {"Detonation", familyWarfare, func() PDU { return new(Detonation) }},
	TypeCollision:            {"Collision", familyEntity, func() PDU { return new(Collision) }},
	TypeServiceRequest:       {"Service Request", familyLogistics, func() PDU { return new(ServiceRequest) }},
	TypeResupplyOffer:        {"Resupply Offer", familyLogistics, func() PDU { return new(ResupplyOffer) }},
	TypeResupplyReceived:     {"Resupply Received", familyLogistics, func() PDU { return new(ResupplyReceived) }},
	TypeResupplyCancel:       {"Resupply Cancel", familyLogistics, func() PDU { return new(ResupplyCancel) }},
	TypeRepairComplete:       {"Repair Complete", familyLogistics, func() PDU { return new(RepairComplete) }},
	TypeRepairResponse:       {"Repair Response", familyLogistics, func() PDU { return new(RepairResponse) }},
	TypeCreateEntity:         {"Create Entity", familyManagement, func() PDU { return new(CreateEntity) }},
	TypeRemoveEntity:         {"Remove Entity", familyManagement, func() PDU { return new(RemoveEntity) }},
	TypeStartResume:          {"Start/Resume", familyManagement, func() PDU { return new(StartResume) }},
	TypeStopFreeze:           {"Stop/Freeze", familyManagement, func() PDU { return new(StopFreeze) }},
	TypeAcknowledge:          {"Acknowledge", familyManagement, func() PDU { return new(Acknowledge) }},
	TypeActionRequest:        {"Action Request", familyManagement, func() PDU { return new(ActionRequest) }},
	TypeActionResponse:       {"Action Response", familyManagement, func() PDU { return new(ActionResponse) }},
	TypeDataQuery:            {"Data Query", familyManagement, func() PDU { return new(DataQuery) }},
	TypeSetData:              {"Set Data", familyManagement, func() PDU { return new(SetData) }},
	TypeData:                 {"Data", familyManagement, func() PDU { return new(Data) }},
	TypeEventReport:          {"Event Report", familyManagement, func() PDU { return new(EventReport) }},
	TypeComment:              {"Comment", familyManagement, func() PDU { return new(Comment) }},
	TypeEmission:             {"Electromagnetic Emission", familyEmission, func() PDU { return new(Emission) }},
	TypeDesignator:           {"Designator", familyEmission, func() PDU { return new(Designator) }},
	TypeTransmitter:          {"Transmitter", familyRadio, func() PDU { return new(Transmitter) }},
	TypeSignal:               {"Signal", familyRadio, func() PDU { return new(Signal) }},
	TypeReceiver:             {"Receiver", familyRadio, func() PDU { return new(Receiver) }},
	TypeIFF:                  {"IFF", familyEmission, func() PDU { return new(IFF) }},
	TypeAggregateState:       {"Aggregate State", familyOwnership, func() PDU { return new(AggregateState) }},
	TypeTransferOwnership:    {"Transfer Ownership", familyOwnership, func() PDU { return new(TransferOwnership) }},
	TypeEnvironmentalProcess: {"Environmental Process", familyEnvironment, func() PDU { return new(EnvironmentalProcess) }},
	TypeEntityStateUpdate:    {"Entity State Update", familyEntity, func() PDU { return new(EntityStateUpdate) }},
	TypeAttribute:            {"Attribute", familyEntity, func() PDU { return new(Attribute) }},

	29: {name: "Underwater Acoustic"}, 31: {name: "Intercom Signal"}, 32: {name: "Intercom Control"},
}

// New returns an empty PDU of a type, or nil if its body is not known here.
func New(t Type) PDU {
	if types[t].empty == nil {
		return nil
	}
	return types[t].empty()
}

func (t Type) family() uint8 { return types[t].family }

// String returns the standard's name for a common type, and otherwise its number.
func (t Type) String() string {
	if name := types[t].name; name != "" {
		return name
	}
	return "Type " + strconv.Itoa(int(t))
}

// ParseType reads a type's number or name. Letter case, spaces and hyphens make no difference.
func ParseType(text string) (Type, error) {
	if n, err := strconv.ParseUint(text, 10, 8); err == nil {
		return Type(n), nil
	}
	var names []string
	for t := range types {
		if name := types[t].name; name != "" && problem.Fold(name) == problem.Fold(text) {
			return Type(t), nil
		} else if name != "" {
			names = append(names, name)
		}
	}
	return 0, fmt.Errorf("%q is not the name or number of a type of PDU%s", text, problem.Suggest(text, names))
}

// Radio reports whether PDUs of the type carry radio or intercom traffic.
func (t Type) Radio() bool { return t >= 25 && t <= 27 || t == 31 || t == 32 }

// Management reports whether PDUs of the type manage the simulation.
func (t Type) Management() bool { return t.family() == familyManagement }
