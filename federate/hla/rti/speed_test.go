package rti_test

import (
	"sync"
	"testing"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rti"
)

// BenchmarkUpdates sends updates of the size of a moving RPR entity's from one federate to another
// over loopback TCP. The target is 400,000 a second.
func BenchmarkUpdates(b *testing.B) {
	server := listen(b, rti.Options{})
	sender, receiver := player(b, server, "a"), player(b, server, "b")
	tanks := make([]fedpro.Object, 1000)
	for i := range tanks {
		tanks[i] = sender.newTank()
		expect[fedpro.Discovered](receiver)
	}
	values, tag := list(fedpro.Value{Member: sender.place, Data: make([]byte, 84)}), []byte("0123ABCD")
	b.ReportAllocs()
	b.ResetTimer()
	go func() {
		for i := 0; i < b.N && sender.Update(tanks[i%len(tanks)], values, tag) == nil; i++ {
		}
	}()
	for range b.N {
		if _, ok := receiver.next().(fedpro.Reflected); !ok {
			b.Fatal("not an update")
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "updates/s")
}

// BenchmarkGrants steps two regulating and constrained federates, each of which waits for the other
// at every step. The target is 30,000 grants a second.
func BenchmarkGrants(b *testing.B) {
	server := listen(b, rti.Options{})
	peers := list(join(b, server, "a").keepTime(1), join(b, server, "b").keepTime(1))
	b.ResetTimer()
	var stepping sync.WaitGroup
	for _, p := range peers {
		stepping.Go(func() {
			for step := 1; step <= b.N; step++ {
				to := fedpro.Time(step)
				if err := p.Advance(p.ctx, fedpro.TimeAdvance, to); err != nil {
					b.Error(err)
					return
				}
				if got := must(p.Next(p.ctx)); got[0] != (fedpro.Granted{Time: to, Optimistic: to}) {
					b.Errorf("asked for %v, got %v", to, got)
				}
			}
		})
	}
	stepping.Wait()
	b.ReportMetric(float64(len(peers)*b.N)/b.Elapsed().Seconds(), "grants/s")
}
