package dis

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

// Timeline yields the PDUs of a capture, one to a packet, each with the time after the first at which it was sent. A capture's own
// times may be coarse or missing, so they only keep each sender's timestamps from straying.
func Timeline(packets iter.Seq2[federate.Packet, error]) iter.Seq2[federate.Packet, error] {
	const (
		stray   = 2 * time.Second
		longest = time.Minute // gap, in a file with no times
	)
	type anchor struct{ stamp, at time.Duration }
	return func(yield func(federate.Packet, error) bool) {
		var start time.Time
		var now time.Duration
		anchors := map[[2]uint16]anchor{}
		for packet, err := range packets {
			if err != nil {
				yield(packet, err)
				return
			}
			for raw, err := range pdu.Split(packet.Data) {
				if err != nil {
					break
				}
				if len(anchors) == 0 {
					start = packet.Time
				}
				site, application := raw.Sender()
				last, known := anchors[[2]uint16{site, application}]
				stamp, captured, limit := raw.Header().Timestamp.PastHour(), packet.Time.Sub(start), stray
				if packet.Time.IsZero() {
					captured, limit = now, longest
				}
				at := last.at + federate.HourWrap(stamp-last.stamp)
				if !known || (at-captured).Abs() > limit {
					at = captured
				}
				if known || len(anchors) < maxPeers {
					anchors[[2]uint16{site, application}] = anchor{stamp, at}
				}
				now = max(now, at)
				if !yield(federate.Packet{Time: start.Add(at), From: packet.From, To: packet.To, Data: raw}, nil) {
					return
				}
			}
		}
	}
}

// Playing says what part of a capture to play.
type Playing struct {
	From, Until time.Duration // Until is 0 for the end
	Progress    func(Played)  // may be nil
}

// Played tells how far a capture has been played.
type Played struct {
	Exercise uint8
	At       time.Duration
	Sent     uint64
	Warnings []string // since the last progress
}

// Play sends a capture's PDUs again at the options' speed, until its end or the context's, and then deactivates its entities. They
// keep their IDs and version, and get new timestamps. With no exercise in the options, each goes under the one after its own.
// Requests to other simulators are left out, so that a replay commands nobody.
func Play(ctx context.Context, packets iter.Seq2[federate.Packet, error], o Options, playing Playing) (Played, error) {
	if err := o.Check(); err != nil {
		return Played{}, err
	}
	var warnings federate.Warnings
	out, err := openOutlet(o.withDefaults(), &warnings)
	if err != nil {
		return Played{}, err
	}
	defer out.conn.Close()
	p := player{Options: o, out: out, omitted: setOf(o.Omit), present: map[pdu.ID]pdu.Raw{}, began: time.Now(), rate: cmp.Or(o.Speed, 1)}
	if math.IsInf(p.rate, 1) {
		p.rate = 1
	}
	var start *time.Time
	for packet, fault := range Timeline(packets) {
		if err = fault; err != nil {
			break
		}
		if start == nil {
			start = &packet.Time
		}
		at := packet.Time.Sub(*start)
		if at < playing.From && playing.From > 0 {
			continue
		}
		if playing.Until > 0 && at > playing.Until || !p.await(ctx, at-playing.From) {
			break
		}
		p.send(packet.Data, at-playing.From)
		if p.At = max(p.At, at); playing.Progress != nil && p.Sent > 0 {
			p.Warnings = warnings.Take()
			playing.Progress(p.Played)
		}
	}
	p.leave(p.At - playing.From)
	if p.Warnings = warnings.Take(); err == nil && p.Sent == 0 && ctx.Err() == nil {
		err = errors.New("it has no DIS PDU to play in that time")
	}
	return p.Played, err
}

type player struct {
	Options
	Played
	out     *outlet
	omitted typeSet
	began   time.Time
	rate    float64            // by which timestamps and velocities are scaled
	present map[pdu.ID]pdu.Raw // each entity's last state
	state   pdu.EntityState
}

func (p *player) await(ctx context.Context, at time.Duration) bool {
	if wait := time.Duration(float64(at)/cmp.Or(p.Speed, 1)) - time.Since(p.began); wait > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return ctx.Err() == nil
}

func (p *player) send(raw pdu.Raw, at time.Duration) {
	h := raw.Header()
	news := h.Type == pdu.TypeData || h.Type == pdu.TypeComment || h.Type == pdu.TypeEventReport
	if p.omitted[h.Type] || h.Type.Management() && !news || h.Type == pdu.TypeTransferOwnership {
		return
	}
	if h.Type == pdu.TypeEntityState && p.state.Decode(raw) == nil {
		for i := range 3 {
			p.state.Velocity[i] *= float32(p.rate)
			p.state.AngularVelocity[i] *= float32(p.rate)
			p.state.Acceleration[i] *= float32(p.rate * p.rate)
		}
		raw = p.state.Append(nil)
		if delete(p.present, p.state.Entity); p.state.Appearance&deactivated == 0 {
			p.present[p.state.Entity] = raw
		}
	}
	p.write(slices.Clone(raw), at)
}

func (p *player) write(raw pdu.Raw, at time.Duration) {
	exercise := cmp.Or(p.Options.Exercise, raw.Header().Exercise%255+1)
	raw.Restamp(exercise, pdu.RelativeTimestamp(p.began.Add(time.Duration(float64(at)/p.rate))))
	p.out.write(raw, time.Time{})
	p.Played.Exercise = cmp.Or(p.Played.Exercise, exercise)
	p.Sent++
}

func (p *player) leave(at time.Duration) {
	for _, raw := range slices.SortedFunc(maps.Values(p.present), slices.Compare) {
		if p.state.Decode(raw) == nil {
			p.state.Appearance |= deactivated
			p.write(p.state.Append(nil), at)
		}
	}
}
