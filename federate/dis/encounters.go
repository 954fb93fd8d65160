package dis

import (
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

func writeCollision(h pdu.Header, c *federate.Collision) pdu.PDU {
	return &pdu.Collision{
		Header: h, Entity: pdu.ID(c.Entity), Other: pdu.ID(c.Other), Event: pdu.ID(c.Event),
		Velocity: vector(c.Velocity), Mass: float32(c.Mass), Offset: vector(c.Offset),
	}
}

func writeService(h pdu.Header, s *federate.Service) pdu.PDU {
	asCustomer := pdu.Parties{Header: h, Customer: pdu.ID(s.From), Supplier: pdu.ID(s.To)}
	asSupplier := pdu.Parties{Header: h, Customer: pdu.ID(s.To), Supplier: pdu.ID(s.From)}
	var supplies []pdu.Supply
	for _, supply := range s.Supplies {
		supplies = append(supplies, pdu.Supply{Type: supply.Type, Quantity: float32(supply.Quantity)})
	}
	switch s.Step {
	case cgf.ResupplyRequested:
		return &pdu.ServiceRequest{Parties: asCustomer, Service: pdu.Resupply, Supplies: supplies}
	case cgf.ResupplyOffered:
		return &pdu.ResupplyOffer{Parties: asSupplier, Supplies: supplies}
	case cgf.ResupplyReceived:
		return &pdu.ResupplyReceived{Parties: asCustomer, Supplies: supplies}
	case cgf.RepairRequested:
		return &pdu.ServiceRequest{Parties: asCustomer, Service: pdu.Repair}
	case cgf.RepairCompleted:
		return &pdu.RepairComplete{Parties: asSupplier, Repair: pdu.AllRepairs}
	case cgf.RepairAccepted:
		return &pdu.RepairResponse{Parties: asCustomer, Result: pdu.RepairEnded}
	case cgf.OfferWithdrawn:
		return &pdu.ResupplyCancel{Parties: asSupplier}
	default:
		return &pdu.ResupplyCancel{Parties: asCustomer}
	}
}

// readService returns the steps that a PDU may stand for. There are two for a cancellation, which does not say who sent it.
func readService(p pdu.PDU) []federate.Service {
	byCustomer := func(p *pdu.Parties, step cgf.ServiceStep) []federate.Service {
		return []federate.Service{{Step: step, From: federate.ID(p.Customer), To: federate.ID(p.Supplier)}}
	}
	bySupplier := func(p *pdu.Parties, step cgf.ServiceStep) []federate.Service {
		return []federate.Service{{Step: step, From: federate.ID(p.Supplier), To: federate.ID(p.Customer)}}
	}
	switch p := p.(type) {
	case *pdu.ServiceRequest:
		switch p.Service {
		case pdu.Resupply:
			return byCustomer(&p.Parties, cgf.ResupplyRequested)
		case pdu.Repair:
			return byCustomer(&p.Parties, cgf.RepairRequested)
		}
	case *pdu.ResupplyOffer:
		return bySupplier(&p.Parties, cgf.ResupplyOffered)
	case *pdu.ResupplyReceived:
		return byCustomer(&p.Parties, cgf.ResupplyReceived)
	case *pdu.ResupplyCancel:
		return append(byCustomer(&p.Parties, cgf.ResupplyCancelled), bySupplier(&p.Parties, cgf.OfferWithdrawn)...)
	case *pdu.RepairComplete:
		if p.Repair != 0 { // which is none
			return bySupplier(&p.Parties, cgf.RepairCompleted)
		}
	case *pdu.RepairResponse:
		return byCustomer(&p.Parties, cgf.RepairAccepted)
	}
	return nil
}
