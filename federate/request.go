package federate

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
)

// RequestKind says what an exercise manager wants. Each is a simulation management PDU, and an interaction of the RPR FOM.
type RequestKind uint8

// The kinds of request.
const (
	Start RequestKind = iota + 1
	Freeze
	Create
	Remove
	Act
	Query
	Set
	Comment
	Report // of an event
)

// Request is a simulation management message.
type Request struct {
	Kind     RequestKind
	From, To ID        // To may have All for any part, and Assign for its number
	Number   uint32    // comes back in the answer
	At       time.Time // when it is to take effect; zero for now
	Code     uint32    // Act: the action. Report: the type of event. Freeze: the reason
	Data     []Datum   // for a Query, only their IDs
	// Interval is how often a Query is to be answered, until another with its number; 0 for once.
	Interval time.Duration
}

// Text returns the words of a Comment.
func (r *Request) Text() string {
	var texts []string
	for _, d := range r.Data {
		texts = append(texts, Text(d.Value))
	}
	return strings.Join(texts, " ")
}

// Assign, as the number of the entity to be created, leaves the choice to us.
const Assign = 0xFFFE

// Answer is what a request gets back.
type Answer struct {
	// Kind is that of the request, and says what to send: an acknowledgement up to Remove, an action response for Act, and data
	// for Query and Set. A Report is our own, to a manager who asked to be told of such events.
	Kind     RequestKind
	From, To ID
	Number   uint32 // the request's; for a Report, the type of event
	Refused  bool
	Data     []Datum
}

// Datum is a value that SISO-REF-010 numbers, in big-endian bytes. Protocols carry one of four bytes as a fixed datum.
type Datum struct {
	ID    uint32
	Value []byte
}

func wholeDatum(id, n uint32) Datum { return Datum{id, binary.BigEndian.AppendUint32(nil, n)} }

func realDatum(id uint32, v float64) Datum {
	return Datum{id, binary.BigEndian.AppendUint64(nil, math.Float64bits(v))}
}

func (d Datum) whole() (uint32, bool) {
	if len(d.Value) != 4 {
		return 0, false
	}
	return binary.BigEndian.Uint32(d.Value), true
}

func (d Datum) real() (v float64, ok bool) {
	switch len(d.Value) {
	case 4:
		v = float64(math.Float32frombits(binary.BigEndian.Uint32(d.Value)))
	case 8:
		v = math.Float64frombits(binary.BigEndian.Uint64(d.Value))
	default:
		return 0, false
	}
	return v, math.Abs(v) < 1e8
}

// Text returns bytes from the network up to their first zero, with a question mark for each that is not printable ASCII.
func Text(value []byte) string {
	text, _, _ := bytes.Cut(slices.Clone(value), []byte{0})
	for i, c := range text {
		if c < ' ' || c > '~' {
			text[i] = '?'
		}
	}
	return string(bytes.TrimSpace(text))
}

const (
	// maxNotice is how far ahead a request's time is believed. Many managers leave it unset, or set it by a clock of their own.
	maxNotice = time.Hour
	// maxRequests is the most that wait at once.
	maxRequests = 1000
)

// Inbox holds requests until their time. It is safe for concurrent use.
type Inbox struct {
	numbering *Numbering
	warnings  *Warnings

	mu      sync.Mutex
	waiting []Request
}

// NewInbox returns an empty inbox.
func NewInbox(numbering *Numbering, warnings *Warnings) *Inbox {
	return &Inbox{numbering: numbering, warnings: warnings}
}

// Put keeps a request, and reports whether it did: not if it is for another simulator, or there is no room. The protocol
// acknowledges a Start or a Freeze that is kept, at once; the Steward answers the rest.
func (b *Inbox) Put(r Request) bool {
	self := b.numbering.Self()
	if r.To == (ID{}) && (r.Kind == Comment || r.Kind == Report) {
		r.To = self // to whom it may concern
	}
	if r.To.Site == All {
		r.To.Site = self.Site
	}
	if r.To.Application == All {
		r.To.Application = self.Application
	}
	if !b.numbering.Owns(r.To) || r.Kind <= Freeze && r.To.Number != 0 && r.To.Number != All {
		return false
	}
	if notice := time.Until(r.At); notice <= 0 || notice >= maxNotice {
		r.At = time.Now()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) == maxRequests {
		b.warnings.Addf("ignoring management requests that come faster than they can be obeyed")
		return false
	}
	later := slices.IndexFunc(b.waiting, func(other Request) bool { return other.At.After(r.At) })
	if later < 0 {
		later = len(b.waiting)
	}
	b.waiting = slices.Insert(b.waiting, later, r)
	return true
}

// Take returns the requests whose time has come, in its order, and how long it is until the next one's.
func (b *Inbox) Take() (due []Request, next time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.waiting) > 0 {
		if wait := time.Until(b.waiting[0].At); wait > 0 {
			return due, wait
		}
		due, b.waiting = append(due, b.waiting[0]), b.waiting[1:]
	}
	return due, maxNotice
}
