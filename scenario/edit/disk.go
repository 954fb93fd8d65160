package edit

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/format/save"
)

// The reasons for which Save asks for a decision.
var (
	ErrUntitled      = errors.New("it has no file yet")
	ErrChangedOnDisk = errors.New("the file has changed since it was opened")
)

// Open reads a scenario file. It may have mistakes, so long as it is YAML.
func Open(file string) (*Document, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	data, err := read(file)
	if err != nil {
		return nil, err
	}
	content, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	d := newDocument(file, content)
	d.disk = data
	return d, nil
}

// FromText returns a document with no file, such as a copy of an example.
func FromText(title string, text []byte) (*Document, error) {
	content, err := parse(title, text)
	if err != nil {
		return nil, err
	}
	d := newDocument("", content)
	d.title = title
	return d, nil
}

func parse(name string, data []byte) (tree.File, error) {
	content, err := tree.Parse(name, data)
	if err != nil {
		return content, err
	}
	if format, err := strconv.Atoi(content.Root.Get("format").String()); err == nil && format != scenario.Format {
		return content, problem.Problem{File: name, Message: fmt.Sprintf("this release of Opfor edits format %d, not %d", scenario.Format, format)}
	}
	return content, nil
}

// read stops just past the limit of size, which the parser then reports.
func read(file string) ([]byte, error) {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an ordinary file", file)
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, strict.MaxBytes+1))
}

// ChangedOnDisk reports whether the file holds something other than what was last read or saved.
func (d *Document) ChangedOnDisk() bool { return differs(d.file, d.disk) }

// Save writes the document to its file, unless there is none or it has ChangedOnDisk.
func (d *Document) Save() error {
	switch {
	case d.file == "":
		return ErrUntitled
	case d.ChangedOnDisk():
		return ErrChangedOnDisk
	}
	return d.SaveAs(d.file)
}

// SaveAs writes the document to a file, in place of whatever is there. The paths in it are changed to lead to the same files.
func (d *Document) SaveAs(file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	moved := d.current().movedTo(filepath.Dir(file))
	data, err := moved.Bytes()
	if err != nil {
		return err
	}
	// No file is replaced by one that would not read back as what was meant.
	if back, err := tree.Parse(file, data); err != nil {
		return fmt.Errorf("not saved, since the last edits would spoil the file; undo them: %w", err)
	} else if !back.Root.Equal(moved.Root) {
		return errors.New("not saved, since the file would not read back as it is shown; undo the last edits")
	}
	if err := save.Bytes(file, data); err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	d.file, d.disk, d.saved, *d.current() = file, data, moved.Root, moved
	d.safeguard()
	return nil
}

// movedTo returns the version as it must be written in another folder.
func (v version) movedTo(folder string) version {
	if folder == v.folder {
		return v
	}
	e := v.Edit(ranks)
	for _, r := range references(v.Root, nil) {
		if r.kind == fileName {
			e.Set(r.path, tree.Text(relocate(r.text, v.folder, folder)))
		}
	}
	if moved := e.File(); !moved.Root.Equal(v.Root) {
		v.File = moved
	}
	v.folder = folder
	return v
}

// relocate returns the path, from one folder, of a file that is named from another. An absolute path stays so, unless the
// file is within the new folder.
func relocate(name, from, to string) string {
	file := scenario.OnDisk(from, name)
	relative, err := filepath.Rel(to, file)
	switch absolute := filepath.IsAbs(scenario.OnDisk("", name)); {
	case absolute && (err != nil || !filepath.IsLocal(relative)):
		return name
	case err != nil:
		return filepath.ToSlash(file)
	}
	return filepath.ToSlash(relative)
}

// PathTo returns how the document should name a file, given by its absolute path.
func (d *Document) PathTo(file string) string { return relocate(file, "", d.current().folder) }
