package main

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/opfor/opfor/cgf"
)

// Each side's tanks meet the other's lorries, so both lose some whoever shoots first.
const twoSides = `
name: Two engines
terrain:
  generate: {center: "50, 11", size: 8km, flat: true}
sides:
  - name: Red
    force: opposing
    units:
      - {name: Tanks, type: T-72B, count: 8, at: "50.003, 10.96", heading: 180, formation: line}
      - {name: Lorries, type: Ural-4320, count: 4, at: "50.003, 11.04"}
  - name: Blue
    force: friendly
    units:
      - {name: Tanks, type: M1A2, count: 8, at: "49.997, 11.04", formation: line}
      - {name: Lorries, type: M1083, count: 4, at: "49.997, 10.96", plan: [move: {to: "49.997, 10.97"}]}
`

func TestEnginesFightAcrossABadNetworkAndLeaveNoGhosts(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for entities to time out")
	}
	t.Parallel()
	const inside = "OPFOR_TEST_LAN"
	if address := os.Getenv(inside); address != "" {
		fightOver(t, address)
		return
	}
	const probe = "ip link add near type veth peer name far && unshare --net true && nsenter --version"
	if out, err := exec.Command("unshare", "--map-root-user", "--net", "sh", "-c", probe).CombinedOutput(); err != nil {
		t.Skipf("cannot make network namespaces: %v %s", err, out)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	failures := make(chan string)
	addresses := []string{"10.9.8.255:3000", "239.1.2.3:3000"}
	for _, address := range addresses {
		go func() {
			again := exec.Command("unshare", "--map-root-user", "--net", self, "-test.v", "-test.run=^"+t.Name()+"$")
			again.Env = append(os.Environ(), inside+"="+address)
			out, err := again.CombinedOutput()
			if t.Logf("%s:\n%s", address, out); err != nil {
				failures <- address + ": " + err.Error()
			} else {
				failures <- ""
			}
		}()
	}
	for range addresses {
		if failure := <-failures; failure != "" {
			t.Error(failure)
		}
	}
}

// fightOver runs in a namespace that has nothing in it but the ends of two cables.
func fightOver(t *testing.T, address string) {
	redHost, redCable := newHost(t, 1)
	blueHost, blueCable := newHost(t, 2)
	var link badLink
	go link.carry(redCable, blueCable, 1)
	go link.carry(blueCable, redCable, 2)
	flags := []string{"--dis", address, "--dis-interface", "lan", "--speed", "5", "--dis-heartbeat", "1s"}

	red := startLive(t, twoSides, redHost, append(flags, "--sides", "Red", "--dis-version", "7")...)
	red.await(`^0:0[5-9]|^0:[1-5]`)
	blue := startLive(t, twoSides, blueHost, append(flags, "--sides", "Blue")...)
	red.await(" 12 remote")
	blue.await(" 12 remote")
	red.await(`Red ([89]|1[01])/12`)
	alive, _ := strconv.Atoi(blue.await(`Blue ([89]|1[01])/12`)[1])
	// Whatever was lost on the way, some heartbeats of every entity get through.
	heard, _ := strconv.Atoi(red.await(`(\d+) in`)[1])
	for now := heard; now < heard+100; {
		now, _ = strconv.Atoi(red.await(`(\d+) in`)[1])
	}
	red.check(blue.process.Process.Kill())
	red.await(" 0 remote")

	attempt := red.quit()
	appeared, destroyed := map[cgf.EntityID]int{}, 0
	for e := range attempt.Events(0, attempt.End) {
		switch {
		case e.Kind == cgf.Appeared && e.Remote:
			appeared[e.Entity]++
		case e.Kind == cgf.Damaged && e.Remote && e.Damage == cgf.Destroyed:
			destroyed++
		}
	}
	for id, times := range appeared {
		if times != 1 || id >= cgf.FirstVisitor {
			t.Errorf("entity %d appeared %d times", id, times)
		}
	}
	last, err := attempt.Player().Seek(time.Hour)
	red.check(err)
	if len(appeared) != 12 || destroyed < 12-alive || len(last.Entities) != 12 {
		t.Errorf("%d appeared, %d of at least %d were seen destroyed, and %d are left", len(appeared), destroyed, 12-alive, len(last.Entities))
	}
	if t.Logf("%d carried, %d lost, %d overtaken", link.carried.Load(), link.lost.Load(), link.overtaken.Load()); link.lost.Load() == 0 || link.overtaken.Load() == 0 {
		t.Error("the network was too good")
	}
}

// newHost makes a namespace with a cable to this one. It returns the command that runs a program there, and a socket that has
// the frames at our end.
func newHost(t *testing.T, number int) (enter []string, cable int) {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	holder := exec.CommandContext(t.Context(), "unshare", "--net", "sh", "-c", "echo && exec sleep 300")
	ready, err := holder.StdoutPipe()
	must(err)
	must(holder.Start())
	t.Cleanup(func() { _ = holder.Wait() }) // the context has killed it
	_, err = ready.Read(make([]byte, 1))
	must(err)
	pid, name := strconv.Itoa(holder.Process.Pid), fmt.Sprint("host", number)
	enter = []string{"nsenter", "--target", pid, "--net"}
	script := fmt.Sprintf(`ip link add %[1]s type veth peer name lan netns %[2]s && ip link set %[1]s up &&
		%[3]s ip address add 10.9.8.%[4]d/24 broadcast + dev lan && %[3]s ip link set lan up`, name, pid, strings.Join(enter, " "), number)
	if out, err := exec.Command("sh", "-c", script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	end, err := net.InterfaceByName(name)
	must(err)
	cable, err = unix.Socket(unix.AF_PACKET, unix.SOCK_RAW|unix.SOCK_CLOEXEC, 0)
	must(err)
	ip := binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, unix.ETH_P_IP))
	must(unix.Bind(cable, &unix.SockaddrLinklayer{Protocol: ip, Ifindex: end.Index}))
	return enter, cable
}

// badLink loses one frame in twenty, and delays the rest by about 100 ms, each by so different a time that they overtake.
type badLink struct{ carried, lost, overtaken atomic.Int64 }

// carry runs until the process ends.
func (l *badLink) carry(from, to int, seed uint64) {
	const protocolAt, checksumAt = 14 + 9, 14 + 20 + 6 // past the Ethernet and IP headers
	random := rand.New(rand.NewPCG(seed, 0))
	var latest time.Time
	for {
		frame := make([]byte, 2048)
		n, err := unix.Read(from, frame)
		if err != nil || frame[protocolAt] != unix.IPPROTO_UDP {
			continue
		}
		if random.IntN(20) == 0 {
			l.lost.Add(1)
			continue
		}
		frame[checksumAt], frame[checksumAt+1] = 0, 0 // the sender left it to hardware, and zero means that there is none
		delay := time.Duration(40+random.IntN(120)) * time.Millisecond
		if due := time.Now().Add(delay); due.Before(latest) {
			l.overtaken.Add(1)
		} else {
			latest = due
		}
		l.carried.Add(1)
		time.AfterFunc(delay, func() { _, _ = unix.Write(to, frame[:n]) }) // one more loss would do no harm
	}
}
