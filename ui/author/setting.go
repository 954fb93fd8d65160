package author

import (
	"path"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

var (
	elevationFiles = []string{".tif", ".tiff", ".hgt", ".dt0", ".dt1", ".dt2", ".asc", ".zip", ".gz"}
	featureFiles   = []string{".pbf", ".osm", ".geojson", ".json", ".shp", ".zip", ".gz"}
)

func (s *sheet) scenario() {
	hint := s.note("")
	s.updates = append(s.updates, func() {
		if hint.set(""); s.w.picture != nil && len(s.w.picture.Units) == 0 {
			hint.set(text.T("Drag units from the palette onto the map, and click one to give it orders."))
		}
	})
	s.row(text.T("Name"), s.field("name", "", tree.Name))
	s.row(text.T("Description"), s.field("description", text.T("What the exercise is about"), tree.Name).lines(8))
	s.text(text.T("Duration"), "duration", text.T("No limit"))
	s.text(text.T("Date and time"), "start", example("2030-06-21 05:30"))
	s.note(text.T("The date and time set the sun. Without them, daylight lasts."))
	s.text(text.T("Seed"), "seed", "1")
	s.section(text.T("Weather"), true, func() { s.under("weather", "").weather("") })
	s.section(text.T("Advanced"), false, func() {
		s.text(text.T("Tick"), "tick", "0.1s")
		s.files(text.T("Catalogues"), "catalog", []string{".yaml", ".yml"})
	})
}

// weather adds the weather's fields. If usual is given, it says what an empty one means.
func (s *sheet) weather(usual string) {
	placeholder := func(sample string) string {
		if usual != "" {
			return usual
		}
		return example(sample)
	}
	s.text(text.T("Visibility"), "visibility", placeholder("2km"))
	s.text(text.T("Rain"), "rain", placeholder("30%"))
	wind := s.under("wind", "")
	wind.text(text.T("Wind from"), "from", placeholder("270"))
	wind.text(text.T("Wind speed"), "speed", placeholder("5m/s"))
}

func (s *sheet) terrain() {
	if s.get("generate") != nil || s.get("elevation") == nil {
		s.section(text.T("Generated ground"), true, func() {
			ground := s.under("generate", "")
			ground.text(text.T("Centre"), "center", example("50.0, 11.55"))
			ground.text(text.T("Size"), "size", example("12km"))
			ground.text(text.T("Seed"), "seed", "0")
			ground.tick(text.T("A bare plain"), "flat")
			ground.tick(text.T("Sea to the east"), "coast")
		})
	}
	s.section(text.T("Files"), true, func() {
		s.files(text.T("Elevation"), "elevation", elevationFiles)
		s.files(text.T("Features"), "features", featureFiles)
	})
	s.section(text.T("Play area"), true, func() {
		s.where(text.T("Corners"), "area", text.T("Automatic"), areaTool.shape, false, areaTool)
		s.text(text.T("Margin"), "margin", example("5km"))
	})
}

// files adds a list of the files that a key names.
func (s *sheet) files(label, key string, extensions []string) {
	list := func() tree.Path { return s.path().Key(key) }
	s.box.Add(container.NewBorder(nil, nil, nil, flat(text.T("Add a file…"), theme.FolderOpenIcon(), func() {
		prompt.Open(s.w.window, filepath.Dir(s.w.doc.Location()), extensions, func(file string) {
			s.doing(func() {
				if key == "elevation" {
					s.set("generate", nil) // real ground takes its place
				}
				s.w.doc.Append(list(), tree.Text(s.w.doc.PathTo(file)))
			})()
		})
	}), widget.NewLabel(label)))
	for i, item := range s.get(key).Items() {
		if item.IsMap() {
			item = item.Get("file")
		}
		if item != nil {
			name := widget.NewLabel(path.Base(filepath.ToSlash(item.String())))
			name.Truncation = fyne.TextTruncateEllipsis
			remove := flat("", theme.DeleteIcon(), s.doing(func() { s.w.doc.Set(list().Index(i), nil) }))
			s.box.Add(container.NewBorder(nil, nil, container.NewPadded(widget.NewIcon(theme.FileIcon())), remove, name))
		}
	}
}
