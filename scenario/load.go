package scenario

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// Load reads and checks a scenario file, with all that it names. Its error is a problem.List of everything wrong.
func Load(file string) (*Scenario, error) {
	text, err := readText(file)
	if err != nil {
		return nil, problem.List{{File: file, Message: strings.Replace(err.Error(), file, "it", 1)}}
	}
	return LoadText(file, text)
}

// LoadText is Load for text that is not saved. The file names it in messages, and the files that it names are beside that one.
func LoadText(file, text string) (*Scenario, error) {
	return loaderBeside(file, text).load()
}

func loaderBeside(file, text string) *loader {
	folder := filepath.Dir(file)
	l := newLoader(filepath.Base(file), text, func(name string) (string, error) { return readText(OnDisk(folder, name)) })
	l.Folder = folder
	return l
}

// LoadFS is Load for an embedded scenario, whose ground is generated.
func LoadFS(files fs.FS, file string) (*Scenario, error) {
	read := func(name string) (string, error) {
		text, err := fs.ReadFile(files, path.Join(path.Dir(file), name))
		return string(text), err
	}
	text, err := read(path.Base(file))
	if err != nil {
		return nil, problem.List{{File: file, Message: err.Error()}}
	}
	return newLoader(path.Base(file), text, read).load()
}

// LoadBundle rebuilds a scenario from its Bundle and its Terrain.
func LoadBundle(bundle Bundle, ground *terrain.Terrain) (*Scenario, error) {
	names := bundle.names(scenarioSection)
	if len(names) != 1 {
		return nil, errors.New("the recording does not hold its scenario")
	}
	l := newLoader(names[0], bundle[scenarioSection+names[0]], bundle.read)
	l.Terrain, l.recorded = ground, bundle
	return l.load()
}

// loader holds a scenario while it is being made. Files go by their names relative to the scenario until the very end, so that
// a run does not depend on where the scenario is kept.
type loader struct {
	*Scenario
	file     string
	read     func(name string) (string, error)
	recorded Bundle // stands for the library and the built-in catalogue, if given
	problems problem.List

	extent    extent
	drafts    []draft // by UnitID - 1
	errands   []errand
	doctrines map[string]*behavior.Doctrine // nil for one that is faulty
	points    int                           // in all lines and areas
	hints     int
	sketching bool     // for an editor, which shows unplaced units too
	waiting   []string // the names of the unplaced units
	overrun   bool     // the order of battle is past the limits, and has been dropped
}

func newLoader(file, text string, read func(string) (string, error)) *loader {
	return &loader{Scenario: &Scenario{Bundle: Bundle{scenarioSection + file: text}}, file: file, read: read}
}

func (l *loader) reportf(line int, format string, args ...any) {
	l.problems.Addf(l.file, line, format, args...)
}

// hinting reports whether to search for what an unknown name might mean. Each search goes through all names, so a large file
// with a mistake in every unit gets hints only for its first ones.
func (l *loader) hinting() bool { return l.hints < 50 }

// include reads a file that the scenario names, and puts it in the bundle.
func (l *loader) include(name string) (string, error) {
	text, err := l.read(name)
	if err == nil {
		l.Bundle[fileSection+name] = text
	}
	return text, err
}

func (l *loader) load() (*Scenario, error) {
	if document := l.decode(); document != nil {
		if plan := l.build(document); l.Terrain == nil && plan != nil {
			source, err := l.fetch(plan)
			l.Terrain = l.raise(plan, source, err)
		}
		l.checkGround()
		l.noteWaiting()
	}
	if faults := l.faults(); len(l.problems) > 0 {
		return nil, faults
	}
	return l.Scenario, nil
}

// faults gives problems and warnings their files' places on the disk, and returns them together, in order.
func (l *loader) faults() (all problem.List) {
	for _, list := range []problem.List{l.problems, l.Warnings} {
		for i, p := range list {
			if _, beside := l.Bundle[fileSection+path.Clean(p.File)]; l.Folder != "" && (beside || p.File == l.file) {
				list[i].File = OnDisk(l.Folder, p.File)
			}
		}
	}
	errors.As(slices.Concat(l.problems, l.Warnings).Err(), &all)
	return all
}

func (l *loader) decode() *Document {
	root, err := strict.Parse(l.file, []byte(l.Bundle[scenarioSection+l.file]))
	if err != nil {
		l.problems.Include(err, l.file, 0)
		return nil
	}
	if root.Kind != yaml.MappingNode {
		l.reportf(root.Line, "this is not a scenario, which has keys such as name, terrain and sides")
		return nil
	}
	// A later format's keys would all be reported as mistakes.
	if format := (strict.Origin{Node: root}).Value("format"); format != nil {
		if version, err := strconv.Atoi(format.Value); err == nil && version != Format {
			l.reportf(format.Line, "this is a scenario of format %d, and this release of Opfor reads format %d", version, Format)
			return nil
		}
	}
	document := &Document{Seed: 1, Tick: usualTick}
	strict.Decoder{File: l.file, Problems: &l.problems, Nameless: root}.Decode(root, "", document)
	return document
}

// build does all that needs no ground, and returns how to load that, if it can be.
func (l *loader) build(d *Document) *groundPlan {
	l.Name = cmp.Or(d.Name, strings.TrimSuffix(l.file, path.Ext(l.file)))
	l.Description, l.Seed = d.Description, d.Seed
	l.readCatalog(d.Catalog)
	l.readLibrary()
	l.setAside(d.Sides)

	if l.Terrain != nil {
		l.places = &gazetteer{chart: l.Terrain.Map()}
	} else {
		l.places = &gazetteer{chart: geo.NewMap(l.chooseOrigin(d))}
	}
	l.readClock(d)
	l.Weather = l.weather(&d.Weather).Applied(l.Weather)
	l.readGraphics(d.Graphics)

	l.muster(d.Sides)
	l.nameUnits()
	l.mount()
	l.position()
	l.mark(make(map[string]int, l.Entities))
	l.bind()
	l.readOrders()
	l.readObstacles(d.Obstacles)
	l.readRules(d)

	// Nothing later needs the document, whose tree is large, so that it can be freed while the terrain loads.
	for i := range l.drafts {
		l.drafts[i].entry = nil
	}
	return l.planGround(&d.Terrain)
}

func (l *loader) readCatalog(parts []strict.Later[catalog.File]) {
	sources, stock := catalog.BuiltIn(), len(parts) == 0
	for i := range sources {
		source := &sources[i]
		if text, ok := l.recorded[builtInSection+source.Name]; ok && text != source.Text {
			source.Text, stock = text, false
		}
		l.Bundle[builtInSection+source.Name] = source.Text
	}
	if stock {
		l.Catalog = catalog.Default()
		return
	}
	draft := catalog.NewDraft(&l.problems)
	for _, source := range sources {
		draft.Read(source)
	}
	for _, part := range parts {
		if part.Node.Kind != yaml.ScalarNode {
			draft.Add(l.file, part.Node)
			continue
		}
		name := cleanPath(part.Node.Value)
		if text, err := l.include(name); err != nil {
			l.reportf(part.Line(), "catalog: %v", err)
		} else {
			draft.Read(catalog.Source{Name: name, Text: text})
		}
	}
	l.Catalog = draft.Finish()
}
