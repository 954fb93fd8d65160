//go:build unix

package dis_test

import (
	"fmt"
	"math"
	"net"
	"slices"
	"syscall"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/internal/stage"
	"github.com/opfor/opfor/terrain/geo"
)

// cpu returns the time that the whole process has used, the kernel's share included.
func cpu() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkSend has a target of 100 ns for each entity and tick: copying, deciding, converting, encoding, sending, and hearing it
// back. Every platoon has a radio, up to the limit. Every tank drives at 8 m/s, and meets a new slope every 30 m and a bend every 160 m.
func BenchmarkSend(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			frame := stage.Frame(slices.Repeat([]stage.Unit{{Type: "T-72B", Count: 4}}, count/4)...)
			for i := range frame.Entities {
				frame.Entities[i].Velocity = r3.Vec{Y: 8}
			}
			drive := func(frame *cgf.Frame) {
				for i := int(frame.Tick) % 37; i < count; i += 37 {
					frame.Entities[i].Attitude.Pitch = 4*geo.Degree - frame.Entities[i].Attitude.Pitch
				}
				for i := int(frame.Tick) % 200; i < count; i += 200 {
					frame.Entities[i].TurnRate, frame.Entities[(i+count-20)%count].TurnRate = 15*geo.Degree, 0
				}
				stage.Tick(frame)
			}
			link := must(dis.Open(dis.Options{Address: freeAddress("127.255.255.255"), Speed: math.Inf(1)}, stage.Scene(), frame))
			for range 20 {
				drive(frame)
				link.Publish(frame, nil)
			}
			sent, began := link.Counters().Sent, cpu()
			for b.Loop() {
				drive(frame)
				link.Commands()
				link.Publish(frame, nil)
			}
			sent, both := link.Counters().Sent-sent, cpu()-began
			link.Close()
			began = cpu()
			for range b.N {
				drive(frame)
			}
			steps := float64(b.N * count)
			b.ReportMetric(float64(both-(cpu()-began))/steps, "cpu-ns/entity-tick")
			b.ReportMetric(float64(sent)/steps*10, "PDUs/entity/s")
		})
	}
}

// BenchmarkJoin has a target of none lost when an engine of 100,000 entities starts, and again when it leaves.
func BenchmarkJoin(b *testing.B) {
	o, frame := dis.Options{Address: freeAddress("127.255.255.255"), Speed: 1}, stage.Frame(stage.Unit{Type: "T-72B", Count: 100_000})
	peer := open(b, o, stage.Frame())
	o.Application = 1
	var sent uint64
	for b.Loop() {
		link := open(b, o, frame)
		link.Close()
		sent += link.Counters().Sent
	}
	time.Sleep(stage.Step)
	b.ReportMetric(float64(sent-peer.Counters().Received), "lost")
}

// BenchmarkIntake has a target of none lost. Each round is a second of real time, in which each of 100,000 entities speaks once
// in a datagram of its own. The share of a core includes the sender's, whose system calls deliver the datagrams.
func BenchmarkIntake(b *testing.B) {
	const count, bursts = 100_000, 1000
	address := freeAddress("127.0.0.1")
	link := open(b, dis.Options{Address: address, Speed: 1, KeepTraffic: true}, stage.Frame())
	peer, state := must(net.Dial("udp4", address)), dis.PeerState("M1A2", 0)
	defer peer.Close()
	state.Velocity[1] = 8
	var datagram []byte
	var onTick time.Duration
	began := cpu()
	for b.Loop() {
		second, ticked := time.Now(), make(chan struct{})
		go func() {
			defer close(ticked)
			for tick := range time.Duration(10) {
				time.Sleep(time.Until(second.Add((tick + 1) * stage.Step)))
				start := time.Now()
				link.Commands()
				link.Traffic()
				onTick += time.Since(start)
			}
		}()
		for i := range count {
			if i%(count/bursts) == 0 {
				time.Sleep(time.Until(second.Add(time.Duration(i) * time.Second / count)))
			}
			state.Entity.Application, state.Entity.Number = uint16(20+i/50_000), uint16(1+i%50_000)
			datagram = state.Append(datagram[:0])
			must(peer.Write(datagram))
		}
		<-ticked
	}
	b.ReportMetric(float64(cpu()-began)/float64(b.Elapsed()), "cores")
	b.ReportMetric(onTick.Seconds()*100/float64(b.N), "ms/tick")
	time.Sleep(stage.Step)
	b.ReportMetric(float64(b.N*count)-float64(link.Counters().Received), "lost")
	b.ReportMetric(float64(link.Counters().Remote), "entities")
}
