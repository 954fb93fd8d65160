package pdu

import "github.com/opfor/opfor/cgf/catalog"

// Parties starts every logistics PDU, whichever of the two sends it.
type Parties struct {
	Header
	Customer ID `json:"customer"`
	Supplier ID `json:"supplier"`
}

func (p *Parties) start(c *coder, t Type, then ...any) {
	c.header(&p.Header, t)
	c.fields(&p.Customer, &p.Supplier)
	c.fields(then...)
}

// Supply is an amount of something.
type Supply struct {
	Type     catalog.EntityType `json:"type"`
	Quantity float32            `json:"quantity"`
}

func (c *coder) supplies(supplies *[]Supply, gap padding) {
	count := c.count(len(*supplies), 1)
	c.fields(gap)
	list(c, supplies, count, func(s *Supply, c *coder) { c.fields(&s.Type, &s.Quantity) })
}

// ServiceRequest asks for supplies or repair.
type ServiceRequest struct {
	Parties
	Service  uint8    `json:"service"`
	Supplies []Supply `json:"supplies,omitempty"`
}

// The services.
const (
	Resupply = 1
	Repair   = 2
)

func (p *ServiceRequest) layout(c *coder) {
	p.start(c, TypeServiceRequest, &p.Service)
	c.supplies(&p.Supplies, 2)
}

// ResupplyOffer says what a supplier can give.
type ResupplyOffer struct {
	Parties
	Supplies []Supply `json:"supplies,omitempty"`
}

func (p *ResupplyOffer) layout(c *coder) {
	p.start(c, TypeResupplyOffer)
	c.supplies(&p.Supplies, 3)
}

// ResupplyReceived says what a customer took.
type ResupplyReceived ResupplyOffer

func (p *ResupplyReceived) layout(c *coder) {
	p.start(c, TypeResupplyReceived)
	c.supplies(&p.Supplies, 3)
}

// ResupplyCancel ends a resupply early. Either party may send it.
type ResupplyCancel struct{ Parties }

func (p *ResupplyCancel) layout(c *coder) { p.start(c, TypeResupplyCancel) }

// RepairComplete says what has been mended.
type RepairComplete struct {
	Parties
	Repair uint16 `json:"repair"`
}

// AllRepairs is the repair of all that was asked for.
const AllRepairs = 1

func (p *RepairComplete) layout(c *coder) { p.start(c, TypeRepairComplete, &p.Repair, padding(2)) }

// RepairResponse answers a RepairComplete.
type RepairResponse struct {
	Parties
	Result uint8 `json:"result"`
}

// RepairEnded is the result of a repair that went well.
const RepairEnded = 1

func (p *RepairResponse) layout(c *coder) { p.start(c, TypeRepairResponse, &p.Result, padding(3)) }
