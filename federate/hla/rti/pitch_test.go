package rti_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/federate/hla/rti"
)

// A chatter is one of Pitch's Chat samples, running.
type chatter struct {
	t      *testing.T
	cmd    *exec.Cmd
	keys   io.Writer
	screen *bufio.Scanner
}

func startChat(t *testing.T, class, address, name string) *chatter {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "java", "-cp", os.Getenv("OPFOR_FEDPRO_CLASSPATH"), class, address)
	cmd.Dir = os.Getenv("OPFOR_FEDPRO_FOMS")
	c := &chatter{t: t, cmd: cmd, keys: must(cmd.StdinPipe()), screen: bufio.NewScanner(must(cmd.StdoutPipe()))}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	c.types(name)
	c.sees("Type messages")
	return c
}

func (c *chatter) types(line string) { fmt.Fprintln(c.keys, line) }

func (c *chatter) sees(text string) {
	c.t.Helper()
	for c.screen.Scan() {
		c.t.Log(c.screen.Text())
		if strings.Contains(c.screen.Text(), text) {
			return
		}
	}
	c.t.Fatalf("never saw %q", text)
}

func (c *chatter) quits() {
	c.t.Helper()
	c.types(".")
	for c.screen.Scan() {
		c.t.Log(c.screen.Text())
	}
	if err := c.cmd.Wait(); err != nil {
		c.t.Fatal(err)
	}
}

// TestPitchChatSamplesTalk needs a build of github.com/Pitch-Technologies/FedProClient; see docs/rti.md.
func TestPitchChatSamplesTalk(t *testing.T) {
	if os.Getenv("OPFOR_FEDPRO_CLASSPATH") == "" {
		t.Skip("set OPFOR_FEDPRO_CLASSPATH to Pitch's client and samples, and OPFOR_FEDPRO_FOMS to the folder of their FOMs")
	}
	const hla4, async, evolved = "se.pitch.oss.chat1516_4.Chat", "se.pitch.oss.chat1516_4.AsyncChat", "se.pitch.oss.chat1516e.Chat"
	for name, classes := range map[string][2]string{"HLA4": {hla4, hla4}, "Async": {hla4, async}, "Evolved": {evolved, evolved}} {
		t.Run(name, func(t *testing.T) {
			server := listen(t, rti.Options{})
			alice := startChat(t, classes[0], server.Addr(), "alice")
			bob := startChat(t, classes[1], server.Addr(), "bob")
			alice.sees("[bob has joined]")
			alice.types("tanks on the ridge")
			bob.sees("alice: tanks on the ridge")
			bob.types("roger")
			alice.sees("bob: roger")
			if classes[1] == hla4 {
				alice.types("bob: hold fire")
				bob.sees("Private message from alice: hold fire")
			}
			bob.quits()
			alice.sees("[bob has left]")
			alice.quits()
		})
	}
}
