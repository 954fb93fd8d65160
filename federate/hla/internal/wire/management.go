package wire

import "github.com/opfor/opfor/federate/hla/fom"

// PasswordType is the type of credentials whose data is a password, as an HLAunicodeString.
const PasswordType = "HLAplainTextPassword"

// EncodeText encodes an HLAunicodeString.
func EncodeText(text string) []byte {
	var e fom.Encoder
	e.Unicode(text)
	return e.Bytes
}

// The names of the management object model that both the client and the RTI use.
const (
	FederateClass     = "HLAobjectRoot.HLAmanager.HLAfederate"
	FederationTopics  = "HLAinteractionRoot.HLAmanager.HLAfederation"
	RequestSyncStatus = FederationTopics + ".HLArequest.HLArequestSynchronizationPointStatus"
	ReportSyncStatus  = FederationTopics + ".HLAreport.HLAreportSynchronizationPointStatus"
)

// The management object model's words for a federate's progress to a sync point.
const (
	MovingToSyncPoint  = 2
	WaitingAtSyncPoint = 3
)
