package dis

import (
	"time"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

// maxNotice is how far ahead a request's time is believed. Many managers leave it unset, or set it by a clock of their own.
const maxNotice = time.Hour

// Freeze pauses, and sends Stop/Freeze to have every peer do the same, for a reset.
func (l *Link) Freeze() {
	now := l.clock.Now()
	l.jobs <- func() {
		l.sender.request++
		l.sender.tell(&pdu.StopFreeze{
			Management: l.sender.addressed(pdu.Everyone, now), RealTime: pdu.ClockTimeOf(time.Now()), Request: l.sender.request,
			Reason: pdu.StopForReset, Behavior: pdu.KeepTransmitting | pdu.KeepReceiving,
		})
	}
	l.SetSpeed(0)
}

// Resume runs at a speed, and sends Start/Resume to have every peer run too.
func (l *Link) Resume(speed float64) {
	l.SetSpeed(speed)
	now := l.clock.Now()
	l.jobs <- func() {
		l.sender.request++
		l.sender.tell(&pdu.StartResume{
			Management: l.sender.addressed(pdu.Everyone, now), RealTime: pdu.ClockTimeOf(time.Now()), Request: l.sender.request,
			SimulationTime: pdu.ClockTimeOf(time.Unix(0, 0).Add(l.last.frame.Time)),
		})
	}
}

// Requests delivers true for each Start/Resume and false for each Stop/Freeze that is addressed to us or to all, at its stated
// time. They have been acknowledged, so the caller should obey them, with SetSpeed.
func (l *Link) Requests() <-chan bool { return l.requests }

// obey takes in a peer's Start/Resume or Stop/Freeze.
func (l *Link) obey(m pdu.Management, at pdu.ClockTime, request uint32) {
	self, to := l.sender.self, m.Receiver
	if to.Site == pdu.Everyone.Site {
		to.Site = self.Site
	}
	if to.Application == pdu.Everyone.Application {
		to.Application = self.Application
	}
	if !l.receiver.numbering.Owns(federate.ID(to)) || to.Number != 0 && to.Number != pdu.Everyone.Number {
		return
	}
	run, flag := m.Type == pdu.TypeStartResume, uint16(pdu.OfStopFreeze)
	if run {
		flag = pdu.OfStartResume
	}
	deliver := func() {
		select {
		case l.requests <- run:
		default:
			l.warnings.Addf("ignoring Start/Resume and Stop/Freeze requests that come faster than they can be obeyed")
		}
	}
	if notice := time.Until(at.Time()); notice > 0 && notice < maxNotice {
		time.AfterFunc(notice, deliver)
	} else {
		deliver()
	}
	now := l.clock.Now()
	// Waiting for room would let a flood of requests stop us hearing. A manager that gets no answer asks again.
	select {
	case l.jobs <- func() {
		l.sender.tell(&pdu.Acknowledge{Management: l.sender.addressed(m.Originator, now), Flag: flag, Response: pdu.AbleToComply, Request: request})
	}:
	default:
	}
}

// addressed returns the start of a management PDU that is sent at a wire time.
func (s *sender) addressed(to pdu.ID, now time.Duration) pdu.Management {
	s.advance(now)
	return pdu.Management{Header: s.header, Originator: s.self, Receiver: to}
}
