package input

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/flate"
)

// Finder finds terrain files. They can be read until it is closed.
type Finder struct {
	archives []*zip.ReadCloser
}

// Close lets go of the archives.
func (f *Finder) Close() {
	for _, archive := range f.archives {
		archive.Close()
	}
}

// Find returns the terrain files that a path stands for, in order of name: itself, or those in a folder, at any depth, or in a
// zip archive. The files that are sound come back even with an error about others.
func (f *Finder) Find(name string) ([]File, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, File{Label: name}.Blame(err)
	}
	if !info.IsDir() {
		return f.take(onDisk(name))
	}
	return f.walk(os.DirFS(name), func(member string) File { return onDisk(filepath.Join(name, member)) })
}

func onDisk(name string) File {
	return File{Label: name, folder: os.DirFS(filepath.Dir(name)), path: filepath.Base(name), gdalPath: name}
}

func (f *Finder) walk(folder fs.FS, at func(member string) File) (files []File, err error) {
	var problems []error
	err = fs.WalkDir(folder, ".", func(member string, entry fs.DirEntry, err error) error {
		file := at(member)
		file.Found = true
		switch {
		case err != nil:
			return file.Blame(err)
		case member != "." && strings.HasPrefix(path.Base(member), "."):
			// Such as the "._" twins that macOS adds to archives.
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && (byExtension[file.extension()] != "" || file.extension() == ".json" || file.extension() == ".xml"):
			taken, err := f.take(file)
			files = append(files, taken...)
			problems = append(problems, err)
		}
		return nil
	})
	return files, errors.Join(append(problems, err)...)
}

func (f *Finder) take(file File) ([]File, error) {
	switch err := file.identify(); {
	case file.Found && errors.Is(err, errUnknown):
		return nil, nil // metadata
	case err != nil:
		return nil, file.Blame(err)
	case file.Format == zipArchive:
		return f.unzip(file)
	}
	return []File{file}, nil
}

func (f *Finder) unzip(file File) ([]File, error) {
	if _, nested := file.folder.(*zip.ReadCloser); nested || file.gzipped {
		return nil, file.Blame(errors.New("it is an archive within an archive; unpack the outer one"))
	}
	archive, err := zip.OpenReader(file.Label)
	if errors.Is(err, zip.ErrFormat) {
		err = fmt.Errorf("the zip archive has no list of contents: %w", ErrCutShort)
	}
	if err != nil {
		return nil, file.Blame(err)
	}
	f.archives = append(f.archives, archive)
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	files, err := f.walk(archive, func(member string) File {
		return File{Label: file.Label + "/" + member, folder: archive, path: member, gdalPath: "/vsizip/" + file.Label + "/" + member}
	})
	if len(files) == 1 {
		files[0].Label, files[0].Found = file.Label, file.Found // the archive is only its wrapping
	}
	return files, err
}
