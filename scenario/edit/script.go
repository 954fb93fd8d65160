package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/opfor/opfor/terrain/format/save"
)

// Script is a doctrine's text being edited. Like a Document, it never overwrites another program's changes unasked, and can be
// kept safe from a crash. A byte-order mark and CRLF are kept in its file, and left out of its text.
type Script struct {
	file, title string
	text        string
	disk        []byte // as last read or saved

	keeper   *keeper
	restored *Recovery
}

const byteOrderMark = "\ufeff"

// mostScriptBytes is far more than any doctrine has, and about what a text box can bear.
const mostScriptBytes = 256 << 10

// NewScript returns a script with no file, such as a copy of the library's.
func NewScript(title, source string) *Script {
	return &Script{title: title, text: source, disk: []byte(source)}
}

// OpenScript reads a script's file.
func OpenScript(file string) (_ *Script, err error) {
	s := new(Script)
	if s.file, err = filepath.Abs(file); err != nil {
		return nil, err
	}
	return s, s.Reload()
}

// Reload drops the edits for what is in the file.
func (s *Script) Reload() error {
	data, err := read(s.file)
	switch {
	case err != nil:
		return err
	case len(data) > mostScriptBytes:
		return fmt.Errorf("%s is larger than %d KB; use another editor", s.file, mostScriptBytes>>10)
	case !utf8.Valid(data):
		return fmt.Errorf("%s is not UTF-8 text; save it as that in another editor", s.file)
	}
	s.disk = data
	s.SetText(s.saved())
	return nil
}

func (s *Script) saved() string {
	return strings.ReplaceAll(strings.TrimPrefix(string(s.disk), byteOrderMark), "\r\n", "\n")
}

// File returns its absolute path, which is empty until it is saved.
func (s *Script) File() string { return s.file }

// Title returns its file's name, or the one that it was made with.
func (s *Script) Title() string {
	if s.file == "" {
		return s.title
	}
	return filepath.Base(s.file)
}

// Text returns the source as edited.
func (s *Script) Text() string { return s.text }

// SetText replaces the source.
func (s *Script) SetText(source string) {
	if s.text = source; s.keeper != nil {
		kept := copyOnDisk{Recovery: Recovery{File: s.file, Title: s.Title(), Time: time.Now()}, Disk: s.disk}
		s.keeper.keep(s.Modified(), kept, func() ([]byte, error) { return []byte(source), nil })
	}
}

// Modified reports whether there are edits to lose.
func (s *Script) Modified() bool { return s.text != s.saved() }

// ChangedOnDisk reports whether the file holds something other than what was last read or saved.
func (s *Script) ChangedOnDisk() bool { return differs(s.file, s.disk) }

// Save writes the script to its file, unless there is none or it has ChangedOnDisk.
func (s *Script) Save() error {
	switch {
	case s.file == "":
		return ErrUntitled
	case s.ChangedOnDisk():
		return ErrChangedOnDisk
	}
	return s.SaveAs(s.file)
}

// SaveAs writes the script to a file, in place of whatever is there.
func (s *Script) SaveAs(file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	source := strings.ReplaceAll(s.text, "\r\n", "\n") // as may have been pasted
	data := source
	if bytes.Contains(s.disk, []byte("\r\n")) {
		data = strings.ReplaceAll(data, "\n", "\r\n")
	}
	if bytes.HasPrefix(s.disk, []byte(byteOrderMark)) {
		data = byteOrderMark + data
	}
	if err := save.Bytes(file, []byte(data)); err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	s.file, s.disk = file, []byte(data)
	s.SetText(source)
	return nil
}

// differs reports whether a file holds something else. One that is gone has nothing to lose.
func differs(file string, from []byte) bool {
	if file == "" {
		return false
	}
	data, err := read(file)
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || !bytes.Equal(data, from))
}

// KeepRecovery has unsaved work copied into a folder after each edit, until Close. Scripts need a folder apart from scenarios'.
func (s *Script) KeepRecovery(folder string) (err error) {
	if s.keeper != nil {
		return nil
	}
	if s.keeper, err = newKeeper(folder); err != nil {
		return err
	}
	s.SetText(s.text)
	return s.keeper.succeed(s.restored)
}

// Close forgets the recovery copy. Call it once the work is saved, or the user has chosen to lose it.
func (s *Script) Close() {
	s.keeper.close()
	s.keeper = nil
}

// RestoreScript is Restore for a script.
func (r Recovery) RestoreScript() (*Script, error) {
	kept, err := readCopy(r.path)
	if err != nil {
		return nil, err
	}
	return &Script{file: r.File, title: r.Title, text: string(kept.Text), disk: kept.Disk, restored: &r}, nil
}
