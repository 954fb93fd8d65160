package dis

import (
	"container/list"
	"slices"
	"sync/atomic"
	"time"

	"github.com/opfor/opfor/federate/dis/pdu"
)

// urgency is a PDU's place in the queue for bandwidth.
type urgency uint8

const (
	event     urgency = iota // fire, detonation, collision, logistics and management, which nothing replaces
	change                   // a state that peers have wrong
	heartbeat                // a state that they have right
)

func urgencyOf(unchanged bool) urgency {
	if unchanged {
		return heartbeat
	}
	return change
}

// subject is what a state is about. A newer state replaces a waiting one with the same subject.
type subject struct {
	kind pdu.Type
	id   pdu.ID
}

type waiting struct {
	subject
	urgency urgency
	bytes   []byte
	since   time.Duration
}

const (
	// overhead is the bytes of IP and UDP header in a datagram.
	overhead = 28
	// saving is the most time for which unused bandwidth is kept: two ticks' worth.
	saving = 200 * time.Millisecond
	// maxEvents bounds the queue of events. States are bounded by their subjects.
	maxEvents = 100_000
)

// throttle keeps sending within a bandwidth. Whatever is more urgent goes first, and events keep their order, so no state shows
// the effect of an event that is still waiting.
type throttle struct {
	rate   float64 // bytes a second
	credit float64
	filled time.Duration
	queues [heartbeat + 1]list.List
	states map[subject]*list.Element
	shed   atomic.Uint64
}

func newThrottle(bitsPerSecond float64) *throttle {
	t := &throttle{rate: bitsPerSecond / 8, states: map[subject]*list.Element{}}
	t.credit = t.rate * saving.Seconds()
	return t
}

func (t *throttle) put(raw pdu.Raw, u urgency, id pdu.ID, now time.Duration) {
	w := &waiting{subject{raw.Header().Type, id}, u, slices.Clone(raw), now}
	if u == event {
		if t.queues[event].Len() == maxEvents {
			t.shed.Add(1)
			return
		}
		t.queues[event].PushBack(w)
		return
	}
	if element := t.states[w.subject]; element != nil {
		t.shed.Add(1)
		old := element.Value.(*waiting)
		if old.urgency <= u {
			old.bytes = w.bytes // it keeps its place, or a busy entity would never reach the front
			return
		}
		t.queues[old.urgency].Remove(element)
	}
	t.states[w.subject] = t.queues[u].PushBack(w)
}

// drain sends what the bandwidth allows by a wire time, and reports whether that was everything.
func (t *throttle) drain(now time.Duration, send func(pdu.Raw)) bool {
	t.credit, t.filled = min(t.credit+t.rate*(now-t.filled).Seconds(), t.rate*saving.Seconds()), now
	for i := range t.queues {
		for queue := &t.queues[i]; queue.Len() > 0; {
			if t.credit <= 0 {
				return false
			}
			w := queue.Remove(queue.Front()).(*waiting)
			if w.urgency != event {
				delete(t.states, w.subject)
			}
			t.credit -= float64(len(w.bytes) + overhead)
			send(w.bytes)
		}
	}
	return true
}

// behind reports whether something has waited so long that peers will notice.
func (t *throttle) behind(now time.Duration) bool {
	for i := range t.queues {
		if front := t.queues[i].Front(); front != nil && now-front.Value.(*waiting).since > shortTimeout/2 {
			return true
		}
	}
	return false
}
