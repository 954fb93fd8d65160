package save_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/opfor/opfor/terrain/format/save"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func look(t *testing.T, path string) (text string, mode os.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	info, err := os.Stat(path)
	check(t, err)
	return string(data), info.Mode()
}

func TestNewFileHasTheUsualPermissionsAndAnOldOneKeepsItsOwn(t *testing.T) {
	usual, path := filepath.Join(t.TempDir(), "usual"), filepath.Join(t.TempDir(), "new", "saved")
	check(t, os.WriteFile(usual, nil, 0o666))
	check(t, save.Bytes(path, []byte("first")))
	_, want := look(t, usual)
	if text, mode := look(t, path); text != "first" || mode != want {
		t.Errorf("the new file holds %q with mode %v, want %v", text, mode, want)
	}

	check(t, os.Chmod(path, 0o640))
	_, want = look(t, path)
	check(t, save.Bytes(path, []byte("second")))
	if text, mode := look(t, path); text != "second" || mode != want {
		t.Errorf("the old file holds %q with mode %v, want %v", text, mode, want)
	}
}

func TestFailedSaveLeavesTheOldFileAndNothingElse(t *testing.T) {
	folder := t.TempDir()
	path, failure := filepath.Join(folder, "saved"), errors.New("half way")
	check(t, save.Bytes(path, []byte("old")))
	err := save.Stream(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return errors.Join(err, failure)
	})
	if !errors.Is(err, failure) {
		t.Errorf("the failure came back as %v", err)
	}
	check(t, os.Chmod(path, 0o444))
	if err := save.Bytes(path, []byte("new")); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("saving over a read-only file: %v", err)
	}
	files, err := os.ReadDir(folder)
	check(t, err)
	if text, _ := look(t, path); text != "old" || len(files) != 1 {
		t.Errorf("the file holds %q, and the folder %v", text, files)
	}
}

func TestLinkStaysALink(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	check(t, save.Bytes(target, []byte("old")))
	if err := os.Symlink(target, link); err != nil {
		t.Skip("no links here:", err)
	}
	check(t, save.Bytes(link, []byte("new")))
	if text, _ := look(t, target); text != "new" {
		t.Errorf("the link's target holds %q", text)
	}
}
