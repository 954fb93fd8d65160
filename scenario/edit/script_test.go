package edit_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/opfor/opfor/scenario/edit"
)

func scriptOnDisk(t *testing.T, content string) (*edit.Script, func() string) {
	file := filepath.Join(t.TempDir(), "raid.lua")
	if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	s, err := edit.OpenScript(file)
	if err != nil {
		t.Fatal(err)
	}
	return s, func() string {
		data, _ := os.ReadFile(file)
		return string(data)
	}
}

func TestScriptKeepsItsByteOrderMarkAndLineEnds(t *testing.T) {
	s, onDisk := scriptOnDisk(t, "\ufeff-- one\r\n")
	if s.Text() != "-- one\n" || s.Modified() {
		t.Fatalf("it opens as %q", s.Text())
	}
	s.SetText("-- one\n-- two\r\n")
	if err := s.Save(); err != nil || onDisk() != "\ufeff-- one\r\n-- two\r\n" || s.Modified() {
		t.Errorf("it is saved as %q: %v", onDisk(), err)
	}
}

func TestScriptIsNotSavedOverAnotherEditorsChange(t *testing.T) {
	s, onDisk := scriptOnDisk(t, "-- first\n")
	s.SetText("-- ours\n")
	if err := os.WriteFile(s.File(), []byte("-- theirs\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := s.Save(); !errors.Is(err, edit.ErrChangedOnDisk) || onDisk() != "-- theirs\n" {
		t.Errorf("saving gave %v, and left %q", err, onDisk())
	}
	if err := s.Reload(); err != nil || s.Text() != "-- theirs\n" {
		t.Errorf("reloading gave %q: %v", s.Text(), err)
	}
}
