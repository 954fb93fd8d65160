package edit

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/opfor/opfor/terrain/format/save"
)

const (
	recoveryEnding = ".unsaved"
	lockEnding     = ".lock" // held while the document is open, and let go by the system if the program dies
)

// Recovery is unsaved work that a program left behind.
type Recovery struct {
	File  string // empty if it was never saved
	Title string
	Time  time.Time

	path string
}

// copyOnDisk is a recovery file.
type copyOnDisk struct {
	Recovery
	Folder     string // that its paths are relative to
	Text, Disk []byte
}

// keeper writes a document's recovery copy behind its edits.
type keeper struct {
	path string
	lock *flock.Flock
	jobs latest

	mu  sync.Mutex
	err error
}

func newKeeper(folder string) (*keeper, error) {
	k := &keeper{path: filepath.Join(folder, rand.Text()+recoveryEnding)}
	k.lock = flock.New(k.path + lockEnding)
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		err = k.lock.Lock()
	}
	if err != nil {
		return nil, fmt.Errorf("unsaved work cannot be kept safe from a crash: %w", err)
	}
	return k, nil
}

// KeepRecovery has unsaved work copied into a folder after each edit, until Close.
func (d *Document) KeepRecovery(folder string) (err error) {
	if d.keeper != nil {
		return nil
	}
	if d.keeper, err = newKeeper(folder); err != nil {
		return err
	}
	d.safeguard()
	return d.keeper.succeed(d.restored)
}

// succeed waits for the first copy, and only then discards the one that the work was restored from, if any.
func (k *keeper) succeed(restored *Recovery) error {
	k.jobs.wait()
	err := k.failure()
	if err == nil && restored != nil {
		restored.Discard()
	}
	return err
}

// RecoveryError returns why the last recovery copy could not be written, or nil.
func (d *Document) RecoveryError() error {
	if d.keeper == nil {
		return nil
	}
	return d.keeper.failure()
}

func (k *keeper) failure() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.err
}

func (d *Document) safeguard() {
	k := d.keeper
	if k == nil {
		return
	}
	v := *d.current()
	kept := copyOnDisk{Recovery: Recovery{File: d.file, Title: d.Title(), Time: time.Now()}, Folder: v.folder, Disk: d.disk}
	k.keep(d.Modified(), kept, v.Bytes)
}

// keep writes a copy, or removes it if there is nothing to lose.
func (k *keeper) keep(modified bool, kept copyOnDisk, text func() ([]byte, error)) {
	k.jobs.run(func() {
		var err error
		if modified {
			err = kept.write(k.path, text)
		} else if err = os.Remove(k.path); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		k.err = err
	})
}

func (c copyOnDisk) write(path string, text func() ([]byte, error)) (err error) {
	if c.Text, err = text(); err != nil {
		return err
	}
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return save.Bytes(path, data)
}

// Close forgets the recovery copy. Call it once the work is saved, or the user has chosen to lose it.
func (d *Document) Close() {
	d.keeper.close()
	d.keeper = nil
}

func (k *keeper) close() {
	if k != nil {
		k.jobs.wait()
		k.lock.Close()
		Recovery{path: k.path}.Discard()
	}
}

// Abandoned lists the unsaved work in a folder that no running program has open, newest first.
func Abandoned(folder string) (found []Recovery) {
	entries, _ := os.ReadDir(folder) // no folder, no work
	for _, entry := range entries {
		path, ok := strings.CutSuffix(filepath.Join(folder, entry.Name()), lockEnding)
		if !ok {
			continue
		}
		lock := flock.New(path + lockEnding)
		if free, _ := lock.TryLock(); !free {
			continue
		}
		lock.Close()
		if kept, err := readCopy(path); err == nil {
			found = append(found, kept.Recovery)
		} else if errors.Is(err, fs.ErrNotExist) {
			kept.Discard()
		}
	}
	slices.SortFunc(found, func(a, b Recovery) int { return b.Time.Compare(a.Time) })
	return found
}

func readCopy(path string) (kept copyOnDisk, err error) {
	kept.path = path
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	return kept, err
}

// Restore returns the work as it stood, still unsaved. The copy is kept until the document's KeepRecovery has made another.
func (r Recovery) Restore() (*Document, error) {
	kept, err := readCopy(r.path)
	if err != nil {
		return nil, err
	}
	content, err := parse(r.Title, kept.Text)
	if err != nil {
		return nil, err
	}
	d := newDocument(r.File, content)
	d.title, d.disk, d.saved, d.restored, d.current().folder = r.Title, kept.Disk, nil, &r, kept.Folder
	d.turnTo(0)
	return d, nil
}

// Discard deletes the copy. One that cannot be deleted is only offered again.
func (r Recovery) Discard() {
	if err := os.Remove(r.path); err == nil || errors.Is(err, fs.ErrNotExist) {
		os.Remove(r.path + lockEnding)
	}
}
