package recording

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// Reader reads a recording as it stood when opened, and never alters it. It is safe for concurrent use. It passes over what is
// damaged wherever the rest still makes sense; tell the user of Damage when done.
type Reader struct {
	Header
	Path string
	Map  *geo.Map
	// Catalog has the names, DIS types, classes, sizes, speeds and weapons' ranges of the one that was played, by the same IDs.
	// It serves playback and replay, but not a world. Each list closes with a blank, which stands for whatever damage has lost.
	Catalog  *catalog.Catalog
	Attempts []*Attempt // at least one, in the order played

	db         *sql.DB
	dictionary dictionary
	ground     []int64 // the terrain's chunks

	mu     sync.Mutex
	damage []string
}

// Open reads the outline of a recording, which may still be in the making.
func Open(path string) (*Reader, error) {
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	// SQLite's log lies beside a file that is being written, or whose writer was killed. It takes a writable folder to read it,
	// and the file alone is at most one commit behind.
	if _, err := os.Stat(real + "-wal"); err == nil {
		if r, err := open(path, "mode=ro"); err == nil {
			return r, nil
		}
	}
	return open(path, "mode=ro&immutable=1")
}

func open(path, options string) (*Reader, error) {
	// Despite its name, the pragma writes nothing here: it lets SQLite open a file that is shorter than its header says.
	db, err := connect(path, options+"&_pragma=writable_schema(on)")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r := &Reader{Path: path, db: db}
	if err := r.read(); err != nil {
		db.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func (r *Reader) read() error {
	var application, format int
	if err := r.db.QueryRow("PRAGMA application_id").Scan(&application); err != nil {
		return fmt.Errorf("not an Opfor recording, or not readable: %w", err)
	}
	if application != applicationID {
		return errors.New("not an Opfor recording")
	}
	if err := r.db.QueryRow("PRAGMA user_version").Scan(&format); err != nil {
		return err
	}
	if format > Format {
		maker := "a later release"
		if r.db.QueryRow("SELECT release FROM about").Scan(&r.Release) == nil && r.Release != "" {
			maker = "Opfor " + r.Release
		}
		return fmt.Errorf("recorded in format %d by %s, and this release reads only up to format %d; upgrade Opfor to open it", format, maker, Format)
	}
	if err := errors.Join(r.readHeader(), r.readWords()); err != nil {
		return fmt.Errorf("the recording is too damaged to open: %w", err)
	}
	r.readCatalog()
	if r.readAttempts(); len(r.Attempts) == 0 {
		return errors.New("the recording is too damaged to open: it lists no attempt")
	}
	return nil
}

// Close lets go of the file.
func (r *Reader) Close() error { return r.db.Close() }

// Last returns the latest attempt.
func (r *Reader) Last() *Attempt { return r.Attempts[len(r.Attempts)-1] }

// Attempt returns an attempt by its number, or the latest for 0.
func (r *Reader) Attempt(number int) (*Attempt, error) {
	if number == 0 {
		return r.Last(), nil
	}
	if number < 0 || number > len(r.Attempts) {
		return nil, fmt.Errorf("%s: there is no attempt %d; the last is %d", r.Path, number, len(r.Attempts))
	}
	return r.Attempts[number-1], nil
}

// Time returns the simulated time of a tick.
func (r *Reader) Time(tick cgf.Tick) time.Duration { return time.Duration(tick) * r.Step }

// Tick returns the latest tick at a simulated time.
func (r *Reader) Tick(t time.Duration) cgf.Tick { return cgf.Tick(min(max(t/r.Step, 0), 1<<32-1)) }

// Clock writes a time into the exercise as 4:05, or 1:04:05.
func Clock(t time.Duration) string {
	s := int(t / time.Second)
	if s >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	}
	return fmt.Sprintf("%d:%02d", s/60, s%60)
}

// Terrain rebuilds the ground as it was played, which is slow for a large one.
func (r *Reader) Terrain() (*terrain.Terrain, error) {
	data, err := r.expand(r.ground...)
	if err != nil {
		return nil, r.damaged("the terrain")
	}
	ground, err := terrain.Unmarshal(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Path, err)
	}
	return ground, nil
}

// Damage describes each damaged part that has been met so far.
func (r *Reader) Damage() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.damage)
}

// damaged notes that a part cannot be read, and returns the same as an error.
func (r *Reader) damaged(part string) error {
	message := fmt.Sprintf("%s is damaged: cannot read %s", r.Path, part)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.damage, message) {
		r.damage = append(r.damage, message)
	}
	return errors.New(message)
}

func (r *Reader) damagedChunk(c chunk) error {
	what := c.kind
	if what == keyChunk {
		what = tracksChunk
	}
	return r.damaged(fmt.Sprintf("the %s from %s to %s", what, Clock(r.Time(c.first)), Clock(r.Time(c.last))))
}

// rows scans as much of a table as can be read.
func (r *Reader) rows(table, names string, columns []any, each func()) {
	if scan(r.db, "SELECT "+names+" FROM "+table, columns, each) != nil {
		_ = r.damaged("all of its " + table)
	}
}
