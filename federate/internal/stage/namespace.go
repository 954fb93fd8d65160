package stage

import (
	"os"
	"os/exec"
	"testing"
)

// Isolated runs the test again in a network namespace of its own, set up by the shell commands in
// network, and reports whether this is that run.
func Isolated(t *testing.T, network string) bool {
	if os.Getenv("OPFOR_TEST_NAMESPACE") == t.Name() {
		return true
	}
	t.Parallel()
	if out, err := exec.Command("unshare", "--map-root-user", "--net", "sh", "-c", network).CombinedOutput(); err != nil {
		t.Skipf("cannot make a network namespace: %v %s", err, out)
	}
	again := exec.Command("unshare", "--map-root-user", "--net", "sh", "-c", network+` && exec "$0" "$1" -test.v`, os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), "OPFOR_TEST_NAMESPACE="+t.Name())
	out, err := again.CombinedOutput()
	t.Logf("%s", out)
	if err != nil {
		t.Error(err)
	}
	return false
}
