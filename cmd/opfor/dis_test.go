package main

import (
	"bufio"
	"io"
	"net"
	"strings"
	"testing"
)

func TestDumpPrintsWhatItHears(t *testing.T) {
	free, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.LocalAddr().String()
	free.Close()

	var out strings.Builder
	messages, stderr := io.Pipe()
	cmd := newDISDumpCommand()
	cmd.SetArgs([]string{"--listen", address, "--json", "--count", "1"})
	cmd.SetOut(&out)
	cmd.SetErr(stderr)
	go func() { stderr.CloseWithError(cmd.ExecuteContext(t.Context())) }()

	lines := bufio.NewReader(messages)
	if _, err := lines.ReadString('\n'); err != nil { // it is listening
		t.Fatal(err)
	}
	peer, err := net.Dial("udp4", address)
	if err != nil {
		t.Fatal(err)
	}
	defer peer.Close()
	for _, datagram := range []string{"junk", "\x06\x01\x1f\x04\x00\x00\x00\x00\x00\x0d\x00\x00\xab"} {
		if _, err := peer.Write([]byte(datagram)); err != nil {
			t.Fatal(err)
		}
	}
	rest, err := io.ReadAll(lines)
	if err != nil || !strings.Contains(string(rest), "PDUs: 1, and 1 malformed") || !strings.Contains(out.String(), `"name":"Intercom Signal","body":"ab"`) {
		t.Errorf("printed %q and %q: %v", out.String(), rest, err)
	}
}
