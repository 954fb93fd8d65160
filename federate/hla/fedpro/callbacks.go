package fedpro

// A Callback is a message from the RTI: one of the struct types of this file, by value.
type Callback interface{ callback() }

// Refused reports that the RTI refused a pipelined call.
type Refused struct{ Err *Exception }

// Expelled reports that the RTI has resigned this federate, or lost its own link to the federation.
type Expelled struct{ Reason string }

// A Listed is a federation and its type of time, or a federate and its type.
type Listed struct{ Name, Kind string }

// Federations answers ListFederations.
type Federations struct{ Federations []Listed }

// Federates answers ListFederates.
type Federates struct {
	Federation string
	Exists     bool
	Federates  []Listed
}

// SyncRegistered answers RegisterSyncPoint. It fails if the label is in use, or a named federate has left.
type SyncRegistered struct {
	Label string
	OK    bool
}

// SyncAnnounced asks the federate to call AchieveSyncPoint when it is ready.
type SyncAnnounced struct {
	Label string
	Tag   []byte
}

// Synchronized reports that every federate has reached a sync point.
type Synchronized struct {
	Label  string
	Failed []Federate // those that reached it unsuccessfully
}

// NameReserved answers ReserveName.
type NameReserved struct {
	Name string
	OK   bool
}

// Discovered introduces an object, as the most specific class to which this federate subscribes.
type Discovered struct {
	Object   Object
	Class    ObjectClass
	Name     string
	Producer Federate
}

// An Envelope is what comes with an update, an interaction or a removal.
type Envelope struct {
	Tag        []byte
	Producer   Federate
	Timed      bool // whether it has a Time
	Time       Time
	Order      Order      // as received
	Retraction Retraction // empty unless it was sent in timestamp order
}

// Reflected carries new values of an object's attributes.
type Reflected struct {
	Object Object
	Values []Value
	Envelope
}

// Received carries an interaction.
type Received struct {
	Class  InteractionClass
	Values []Value
	Envelope
}

// Removed reports that an object has been deleted.
type Removed struct {
	Object Object
	Envelope
}

// Attributes names some attributes of an object.
type Attributes struct {
	Object     Object
	Attributes []Member
	Tag        []byte
}

// The callbacks about some attributes of an object.
type (
	// ValuesWanted asks the owner for an update.
	ValuesWanted Attributes
	// InScope reports that updates will now arrive; see AdviseScope.
	InScope Attributes
	// OutOfScope reports that updates will no longer arrive, as when regions have parted.
	OutOfScope Attributes
	// OwnershipOffered invites the federate to acquire attributes.
	OwnershipOffered Attributes
	// TakerFound follows OfferOwnership. The owner answers with ConfirmDivestiture or CancelOffer.
	TakerFound Attributes
	// ReleaseWanted asks the owner for DivestIfWanted or DenyRelease.
	ReleaseWanted Attributes
	// Acquired reports that the federate now owns the attributes. The tag is the last owner's.
	Acquired Attributes
	// Unavailable reports that an acquisition failed.
	Unavailable Attributes
	// AcquisitionCancelled answers CancelAcquisition.
	AcquisitionCancelled Attributes
)

// Ownership answers QueryOwnership, for those of the attributes that have the same owner.
type Ownership struct {
	Object     Object
	Attributes []Member
	Owner      Federate // empty if no federate owns them
}

// Regulating answers EnableRegulation, with the federate's logical time.
type Regulating struct{ Time Time }

// Constrained answers EnableConstrained, with the federate's logical time.
type Constrained struct{ Time Time }

// Granted answers Advance with the federate's new logical time.
type Granted struct {
	Time Time
	// Optimistic is, after FlushQueue, the earlier of the time asked for and the first message delivered.
	Optimistic Time
}

// Retracted takes back a message that was delivered ahead of time.
type Retracted struct{ Retraction Retraction }

// SaveWanted tells the federate to call BeginSave, save its state, and call FinishSave.
type SaveWanted struct {
	Label string
	Timed bool
	Time  Time
}

// Saved ends a federation's save.
type Saved struct{ Failure string } // empty on success

// RestoreAccepted answers RequestRestore. It fails unless there is a save of that label by the same federates.
type RestoreAccepted struct {
	Label string
	OK    bool
}

// RestoreBegun tells the federate to stop sending, and to expect RestoreWanted.
type RestoreBegun struct{}

// RestoreWanted tells the federate to load the state that the named federate saved, and to call FinishRestore.
type RestoreWanted struct {
	Label    string
	Name     string
	Federate Federate // its handle afterwards
}

// Restored ends a federation's restore.
type Restored struct{ Failure string } // empty on success

func (Refused) callback()              {}
func (Expelled) callback()             {}
func (Federations) callback()          {}
func (Federates) callback()            {}
func (SyncRegistered) callback()       {}
func (SyncAnnounced) callback()        {}
func (Synchronized) callback()         {}
func (NameReserved) callback()         {}
func (Discovered) callback()           {}
func (Reflected) callback()            {}
func (Received) callback()             {}
func (Removed) callback()              {}
func (ValuesWanted) callback()         {}
func (InScope) callback()              {}
func (OutOfScope) callback()           {}
func (OwnershipOffered) callback()     {}
func (TakerFound) callback()           {}
func (ReleaseWanted) callback()        {}
func (Acquired) callback()             {}
func (Unavailable) callback()          {}
func (AcquisitionCancelled) callback() {}
func (Ownership) callback()            {}
func (Regulating) callback()           {}
func (Constrained) callback()          {}
func (Granted) callback()              {}
func (Retracted) callback()            {}
func (SaveWanted) callback()           {}
func (Saved) callback()                {}
func (RestoreAccepted) callback()      {}
func (RestoreBegun) callback()         {}
func (RestoreWanted) callback()        {}
func (Restored) callback()             {}
