package pdu

import "github.com/opfor/opfor/cgf/catalog"

// Radio starts every radio PDU.
type Radio struct {
	Header
	Entity ID     `json:"entity"`
	Number uint16 `json:"radio"`
}

func (r *Radio) start(c *coder, t Type, then ...any) {
	c.header(&r.Header, t)
	c.fields(&r.Entity, &r.Number)
	c.fields(then...)
}

// Transmitter describes a radio that can send.
type Transmitter struct {
	Radio
	RadioType   catalog.EntityType `json:"radio_type"`
	State       uint8              `json:"state"`
	Source      uint8              `json:"source"`
	Location    Location           `json:"location"` // of the antenna
	Offset      Vector             `json:"offset"`
	PatternType uint16             `json:"pattern_type"`
	Frequency   uint64             `json:"frequency"` // hertz, like the next
	Bandwidth   float32            `json:"bandwidth"`
	Power       float32            `json:"power"` // dBm

	Spread     uint16 `json:"spread_spectrum"`
	Modulation uint16 `json:"modulation"`
	Detail     uint16 `json:"modulation_detail"`
	System     uint16 `json:"system"`
	Crypto     uint16 `json:"crypto"`
	CryptoKey  uint16 `json:"crypto_key"`

	ModulationParameters Bytes    `json:"modulation_parameters,omitempty"`
	Pattern              Bytes    `json:"pattern,omitempty"`
	Records              []Record `json:"records,omitempty"` // only in version 7
}

// The states of a transmitter.
const (
	RadioOff = iota
	RadioIdle
	RadioSending
)

func (p *Transmitter) layout(c *coder) {
	p.start(c, TypeTransmitter, &p.RadioType, &p.State, &p.Source)
	records := 0
	if p.Version >= 7 {
		records = c.count(len(p.Records), 2)
	} else {
		c.fields(padding(2))
	}
	c.fields(&p.Location, &p.Offset, &p.PatternType)
	pattern := c.count(len(p.Pattern), 2)
	c.fields(&p.Frequency, &p.Bandwidth, &p.Power, &p.Spread, &p.Modulation, &p.Detail, &p.System, &p.Crypto, &p.CryptoKey)
	parameters := c.count(len(p.ModulationParameters), 1)
	c.fields(padding(3))
	c.data(&p.ModulationParameters, parameters)
	c.data(&p.Pattern, pattern)
	list(c, &p.Records, records, (*Record).layout)
}

// Signal carries a transmitter's voice or data.
type Signal struct {
	Radio
	Encoding   uint16 `json:"encoding"`
	LinkType   uint16 `json:"link_type"`
	SampleRate uint32 `json:"sample_rate"`
	Bits       uint16 `json:"bits"`
	Samples    uint16 `json:"samples"`
	Data       Bytes  `json:"data"`
}

func (p *Signal) layout(c *coder) {
	p.start(c, TypeSignal, &p.Encoding, &p.LinkType, &p.SampleRate, &p.Bits, &p.Samples)
	c.data(&p.Data, (int(p.Bits)+7)/8)
	c.pad(0, 4)
}

// Receiver describes a radio that listens.
type Receiver struct {
	Radio
	State            uint16  `json:"state"`
	Power            float32 `json:"power"` // dBm
	Transmitter      ID      `json:"transmitter"`
	TransmitterRadio uint16  `json:"transmitter_radio"`
}

func (p *Receiver) layout(c *coder) {
	p.start(c, TypeReceiver, &p.State, padding(2), &p.Power, &p.Transmitter, &p.TransmitterRadio)
}
