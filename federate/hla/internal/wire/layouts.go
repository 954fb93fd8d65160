package wire

// A Layout gives the numbers of the fields of a call or callback that carries an update, an
// interaction or a deletion. The subject, an object or an interaction class, is always field 1.
// Zero means that the service lacks the field.
type Layout struct {
	Target, Values, Regions, Tag, Transport, Producer int

	// In a callback, Time is followed by the order sent, the order received and the retraction handle.
	Time int
}

// The layouts of the calls, and of the callbacks that they lead to. Each has a twin without Time,
// whose number in Call or Callback is one lower.
var (
	Sending         = Layout{Values: 2, Tag: 3, Time: 4}
	SendingDirected = Layout{Target: 2, Values: 3, Tag: 4, Time: 5}
	SendingRegional = Layout{Values: 2, Regions: 3, Tag: 4, Time: 5}
	Deleting        = Layout{Tag: 2, Time: 3}

	Receiving         = Layout{Values: 2, Tag: 3, Transport: 4, Producer: 5, Time: 7}
	ReceivingDirected = Layout{Target: 2, Values: 3, Tag: 4, Transport: 5, Producer: 6, Time: 7}
	Removing          = Layout{Tag: 2, Producer: 3, Time: 4}
)
