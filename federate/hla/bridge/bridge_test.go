//go:build unix

package bridge_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/opfor/opfor/federate/hla/bridge"
	"github.com/opfor/opfor/federate/hla/internal/wire"
)

func freshCache(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
}

// mockJDK points JAVA_HOME at two shell scripts, and returns their directory.
func mockJDK(t *testing.T, javac, java string) string {
	freshCache(t)
	home := t.TempDir()
	t.Setenv("JAVA_HOME", home)
	bin := filepath.Join(home, "bin")
	check(os.Mkdir(bin, 0o700))
	check(os.WriteFile(filepath.Join(bin, "javac"), []byte("#!/bin/sh\n"+javac), 0o700))
	check(os.WriteFile(filepath.Join(bin, "java"), []byte("#!/bin/sh\n"+java), 0o700))
	return bin
}

func wantSetupError(t *testing.T, classpath string, phrases ...string) {
	t.Helper()
	_, err := bridge.Connect(t.Context(), bridge.Options{Classpath: classpath})
	if !errors.As(err, new(bridge.SetupError)) {
		t.Fatalf("got %v, want a SetupError", err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q lacks %q", err, phrase)
		}
	}
}

func TestMissingJarIsNamed(t *testing.T) {
	wantSetupError(t, "", "--rti-classpath")
	wantSetupError(t, "testdata:vendor/prti1516e.jar", "vendor/prti1516e.jar", "no such file")
	wantSetupError(t, "vendor/lib/*", "vendor/lib")
}

func TestMissingJDKIsNamed(t *testing.T) {
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", t.TempDir())
	wantSetupError(t, "testdata", "JDK", "PATH")
	t.Setenv("JAVA_HOME", "/opt/jre")
	wantSetupError(t, "testdata", "JDK", "/opt/jre")
	check(os.Remove(filepath.Join(mockJDK(t, "", ""), "java")))
	wantSetupError(t, "testdata", "no java beside")
}

func TestMissingInterfaceIsNamed(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil || testing.Short() {
		t.Skip("needs a JDK, and no -short")
	}
	freshCache(t)
	wantSetupError(t, "testdata", "hla.rti1516e.RTIambassador", "testdata")
}

func TestCompilerComplaintsAreShown(t *testing.T) {
	mockJDK(t, "echo class file has wrong version 65; exit 1", "")
	wantSetupError(t, "testdata", "wrong version 65")
}

func TestJavaThatCannotLoadTheRTISaysWhy(t *testing.T) {
	mockJDK(t, "", "echo no class se.vendor.Factory >&2; exit 78")
	wantSetupError(t, "testdata", "se.vendor.Factory")
}

func TestDeathOfJavaIsExplained(t *testing.T) {
	mockJDK(t, "", "seq 5000; echo licence expired; exit 3")
	var log bytes.Buffer
	_, err := bridge.Connect(t.Context(), bridge.Options{Classpath: "testdata", Log: &log})
	if err == nil || !regexp.MustCompile(`(?s)exit status 3.*licence expired$`).MatchString(err.Error()) || len(err.Error()) > 2000 {
		t.Errorf("got %v", err)
	}
	if errors.As(err, new(bridge.SetupError)) {
		t.Error("a crash is worth another try, and so is no SetupError")
	}
	if !strings.HasPrefix(log.String(), "1\n2\n") {
		t.Errorf("the log begins %.20q", log.String())
	}
}

func TestProgramIsCompiledOncePerClasspath(t *testing.T) {
	bin := mockJDK(t, `echo run >> "$0.runs"`, "")
	for _, classpath := range []string{"testdata", "testdata", "java"} {
		if _, err := bridge.Connect(t.Context(), bridge.Options{Classpath: classpath}); err == nil {
			t.Fatal("connected to an empty script")
		}
	}
	if runs := bytes.Count(must(os.ReadFile(filepath.Join(bin, "javac.runs"))), []byte("run")); runs != 2 {
		t.Errorf("compiled %d times", runs)
	}
}

func TestJavaThatHangsIsKilled(t *testing.T) {
	if testing.Short() {
		t.Skip("waits out Java's time to leave")
	}
	pidFile := filepath.Join(mockJDK(t, "", `echo $$ > "$0.pid"; exec sleep 60`), "java.pid")
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := bridge.Connect(ctx, bridge.Options{Classpath: "testdata"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	pid := must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(pidFile))))))
	if err := syscall.Kill(pid, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("process %d is still there: %v", pid, err)
	}
}

func TestTablesNumberServicesAsTheProtocolDoes(t *testing.T) {
	row := regexp.MustCompile(`(?m)^(\d+) (\w+)`)
	split := strings.NewReplacer("RequestInstance", "Request", "RequestClass", "Request") // one overloaded method in 2010
	for file, names := range map[string]map[int32]string{"java/calls.txt": wire.Call_name, "java/callbacks.txt": wire.Callback_name} {
		rows := row.FindAllStringSubmatch(string(must(os.ReadFile(file))), -1)
		if len(rows) == 0 {
			t.Errorf("%s has no rows", file)
		}
		for _, row := range rows {
			name := names[int32(must(strconv.Atoi(row[1])))]
			if service, _, _ := strings.Cut(split.Replace(name), "With"); !strings.EqualFold(service, row[2]) {
				t.Errorf("%s: %s is %s, not %s", file, row[1], name, row[2])
			}
		}
	}
}
