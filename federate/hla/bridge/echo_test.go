//go:build unix

package bridge_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/opfor/opfor/federate/hla/bridge"
	"github.com/opfor/opfor/federate/hla/fedpro"
)

func TestPorticoBasedMockGetsSettingsIntegerTimeAndRetractions(t *testing.T) {
	classpath, isolated := portico(t)
	if !isolated {
		return
	}
	freshCache(t)
	classes := t.TempDir()
	if out, err := exec.Command("javac", "-proc:none", "-d", classes, "-cp", classpath+":"+classpath+"/*", "testdata/echo/Echo.java").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	wantSetupError(t, "testdata/echo:"+classpath, "Provider Echo not found")
	classpath = "testdata/echo:" + classes + ":" + classpath
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()

	const settings = "crcHost=zürich\ncrcPort = 8989 \"$x\""
	_, err := bridge.Connect(ctx, bridge.Options{Classpath: classpath, Settings: settings})
	if refusal := (*fedpro.Exception)(nil); !errors.As(err, &refusal) || refusal.Name != "ConnectionFailed" || refusal.Details != settings {
		t.Errorf("got %v", err)
	}

	m := &member{t: t, ctx: ctx, Client: must(bridge.Connect(ctx, bridge.Options{Classpath: classpath, Log: os.Stderr}))}
	defer m.Close()
	if _, kind, err := m.Join(ctx, "Any", "", "test"); err != nil || kind != fedpro.IntegerTime {
		t.Fatalf("joined with time %q: %v", kind, err)
	}
	horn := must(m.InteractionClass(ctx, "Horn"))
	must(m.SendAt(horn, nil, nil, 7))
	receipt := must(m.SendAt(horn, nil, nil, 1<<40))
	first, second := next[fedpro.Received](m), next[fedpro.Received](m)
	if first.Time != 7 || second.Time != 1<<40 || first.Retraction == second.Retraction {
		t.Errorf("received %+v and %+v", first, second)
	}
	check(m.Retract(ctx, receipt))
	expect(m, fedpro.Retracted{Retraction: second.Retraction})
}
