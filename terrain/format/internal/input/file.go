// Package input finds terrain files in folders, zip archives and gzip streams, and tells what each one holds.
package input

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is one terrain file, wherever it is kept.
type File struct {
	Label  string // names it to the user
	Format Format
	Found  bool // it came with a folder or an archive, and was not asked for by name

	folder   fs.FS
	path     string // within folder
	gdalPath string
	gzipped  bool
}

// ErrCutShort is the cause given for a file that ends before its contents do.
var ErrCutShort = errors.New("the file is cut short; copy or download it again")

// Blame names the file in an error about it, in plain words.
func (f File) Blame(err error) error {
	var pathError *fs.PathError
	var lineError LineError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = ErrCutShort
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, zip.ErrChecksum), errors.As(err, new(flate.CorruptInputError)):
		err = fmt.Errorf("it is damaged (%w); copy or download it again", err)
	case errors.As(err, &pathError):
		err = pathError.Err
	case errors.As(err, &lineError):
		return fmt.Errorf("%s:%d: %w", f.Label, lineError.Line, lineError.Err)
	}
	return fmt.Errorf("%s: %w", f.Label, err)
}

// LineError is a fault on one line of a text file.
type LineError struct {
	Line int
	Err  error
}

func (e LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Name returns the file's own name, without folder or ".gz".
func (f File) Name() string {
	name := path.Base(f.path)
	if strings.EqualFold(path.Ext(name), ".gz") {
		return name[:len(name)-len(".gz")]
	}
	return name
}

// Stem returns the name without its extension.
func (f File) Stem() string { return strings.TrimSuffix(f.Name(), path.Ext(f.Name())) }

// Open returns the contents, unpacked.
func (f File) Open() (io.ReadCloser, error) {
	stored, err := f.folder.Open(f.path)
	if err != nil || !f.gzipped {
		return stored, err
	}
	unpacked, err := gzip.NewReader(stored)
	if err != nil {
		stored.Close()
		return nil, err
	}
	return stream{unpacked, stored}, nil
}

type stream struct {
	io.Reader
	io.Closer
}

// OpenText is Open for text, which may start with a byte order mark.
func (f File) OpenText() (io.ReadCloser, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	return stream{asText(r), r}, nil
}

func asText(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// MaxUnpacked is the size in bytes of the largest file that is read whole.
const MaxUnpacked = 1 << 30

var errTooLarge = fmt.Errorf("it holds more than the limit of %d MiB; unpack it, or cut it down to the play area", MaxUnpacked>>20)

// Size returns the length of the contents. A gzipped file is read through to learn it, unless its end declares a length that is expected.
func (f File) Size(expected ...int64) (int64, error) {
	if !f.gzipped {
		return f.StoredSize()
	}
	if size := f.declaredSize(); slices.Contains(expected, size) {
		return size, nil
	}
	r, err := f.Open()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	size, err := io.Copy(io.Discard, io.LimitReader(r, MaxUnpacked+1))
	if size > MaxUnpacked {
		return 0, errTooLarge
	}
	return size, err
}

// declaredSize returns what the last four bytes of a gzipped file say, which in one that is cut short could be anything.
func (f File) declaredSize() int64 {
	stored, err := f.folder.Open(f.path)
	if err != nil {
		return -1
	}
	defer stored.Close()
	var size uint32
	if seeker, ok := stored.(io.Seeker); ok {
		if _, err := seeker.Seek(-4, io.SeekEnd); err == nil && binary.Read(stored, binary.LittleEndian, &size) == nil {
			return int64(size)
		}
	}
	return -1
}

// StoredSize returns the file's length as its folder lists it.
func (f File) StoredSize() (int64, error) {
	info, err := fs.Stat(f.folder, f.path)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// ReadAll returns the whole of the contents, through Open or OpenText.
func (f File) ReadAll(open func(File) (io.ReadCloser, error)) ([]byte, error) {
	size, err := f.Size()
	if err != nil {
		return nil, err
	}
	if size > MaxUnpacked {
		return nil, errTooLarge
	}
	r, err := open(f)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// Browse calls read with the contents, to be read in any order. A packed file is unpacked into memory for it.
func (f File) Browse(read func(*io.SectionReader) error) error {
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	if direct, ok := r.(io.ReaderAt); ok {
		size, err := f.Size()
		if err != nil {
			return err
		}
		return read(io.NewSectionReader(direct, 0, size))
	}
	data, err := f.ReadAll(File.Open)
	if err != nil {
		return err
	}
	return read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// Sibling returns the file beside this one that differs only in its extension, such as ".prj", in either letter case.
func (f File) Sibling(extension string) (File, bool) {
	entries, _ := fs.ReadDir(f.folder, path.Dir(f.path)) // a folder that cannot be listed shows no siblings
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), f.Stem()+extension) {
			return File{Label: entry.Name(), folder: f.folder, path: path.Join(path.Dir(f.path), entry.Name())}, true
		}
	}
	return File{}, false
}

// GDALArgument returns the file as GDAL's tools want it named, quoted for a shell.
func (f File) GDALArgument() string {
	if f.gzipped {
		return Quote("/vsigzip/" + f.gdalPath)
	}
	return Quote(f.gdalPath)
}

var plainWord = regexp.MustCompile(`^[\w./:+@,-]+$`)

// Quote makes a path safe to paste into a shell.
func Quote(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
