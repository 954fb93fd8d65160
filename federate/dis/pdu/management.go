package pdu

// Management starts every simulation management PDU.
type Management struct {
	Header
	Originator ID `json:"originator"`
	Receiver   ID `json:"receiver"`
}

func (m *Management) decode(r Raw, size int) error {
	if len(r) < size {
		return ErrShort
	}
	m.Header = r.Header()
	m.Originator.decode(r[12:])
	m.Receiver.decode(r[18:])
	return nil
}

func (m *Management) begin(buffer []byte, t Type, size int) (all, body []byte) {
	all, body = m.Header.begin(buffer, t, familyManagement, size)
	m.Originator.encode(body[12:])
	m.Receiver.encode(body[18:])
	return all, body
}

// StartResume tells simulations to run.
type StartResume struct {
	Management
	RealTime       ClockTime `json:"real_time"`       // when to start
	SimulationTime ClockTime `json:"simulation_time"` // what time it then is in the exercise
	Request        uint32    `json:"request"`
}

const startResumeSize = 44

// Decode reads a Start/Resume PDU.
func (s *StartResume) Decode(r Raw) error {
	if err := s.decode(r, startResumeSize); err != nil {
		return err
	}
	s.RealTime.decode(r[24:])
	s.SimulationTime.decode(r[32:])
	s.Request = wire.Uint32(r[40:])
	return nil
}

// Append adds the PDU to a buffer.
func (s *StartResume) Append(buffer []byte) []byte {
	buffer, b := s.begin(buffer, TypeStartResume, startResumeSize)
	s.RealTime.encode(b[24:])
	s.SimulationTime.encode(b[32:])
	wire.PutUint32(b[40:], s.Request)
	return buffer
}

// StopFreeze tells simulations to stop.
type StopFreeze struct {
	Management
	RealTime ClockTime `json:"real_time"` // when to stop
	Reason   uint8     `json:"reason"`
	Behavior uint8     `json:"frozen_behavior"` // what to go on doing meanwhile
	Request  uint32    `json:"request"`
}

// A reason for stopping, and the bits of what to do while stopped.
const (
	StopForReset = 6

	KeepTransmitting = 1 << 1
	KeepReceiving    = 1 << 2
)

const stopFreezeSize = 40

// Decode reads a Stop/Freeze PDU.
func (s *StopFreeze) Decode(r Raw) error {
	if err := s.decode(r, stopFreezeSize); err != nil {
		return err
	}
	s.RealTime.decode(r[24:])
	s.Reason, s.Behavior, s.Request = r[32], r[33], wire.Uint32(r[36:])
	return nil
}

// Append adds the PDU to a buffer.
func (s *StopFreeze) Append(buffer []byte) []byte {
	buffer, b := s.begin(buffer, TypeStopFreeze, stopFreezeSize)
	s.RealTime.encode(b[24:])
	b[32], b[33], b[34], b[35] = s.Reason, s.Behavior, 0, 0
	wire.PutUint32(b[36:], s.Request)
	return buffer
}

// Acknowledge answers a management request.
type Acknowledge struct {
	Management
	Flag     uint16 `json:"flag"` // what was asked
	Response uint16 `json:"response"`
	Request  uint32 `json:"request"`
}

// Two of an acknowledgement's flags, and one of its responses.
const (
	OfStartResume = 3
	OfStopFreeze  = 4

	AbleToComply = 1
)

const acknowledgeSize = 32

// Decode reads an Acknowledge PDU.
func (a *Acknowledge) Decode(r Raw) error {
	if err := a.decode(r, acknowledgeSize); err != nil {
		return err
	}
	a.Flag, a.Response, a.Request = wire.Uint16(r[24:]), wire.Uint16(r[26:]), wire.Uint32(r[28:])
	return nil
}

// Append adds the PDU to a buffer.
func (a *Acknowledge) Append(buffer []byte) []byte {
	buffer, b := a.begin(buffer, TypeAcknowledge, acknowledgeSize)
	wire.PutUint16(b[24:], a.Flag)
	wire.PutUint16(b[26:], a.Response)
	wire.PutUint32(b[28:], a.Request)
	return buffer
}
