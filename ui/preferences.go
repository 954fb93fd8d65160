package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"github.com/opfor/opfor/ui/text"
)

// preferences is what is remembered from one start to the next. The network is not, so that no start sends beyond this machine unasked.
type preferences struct{ fyne.Preferences }

const (
	languageKey   = "language"
	themeKey      = "theme"
	recentKey     = "recent"
	recordingsKey = "recordings"
	widthKey      = "width"
	heightKey     = "height"

	mostRecent = 12
)

func (p preferences) language() text.Language {
	if chosen := p.String(languageKey); chosen != "" {
		return text.Language(chosen)
	}
	if strings.HasPrefix(string(lang.SystemLocale()), "zh") {
		return text.Chinese
	}
	return text.English
}

func (p preferences) recent() []string { return p.StringList(recentKey) }

func (p preferences) remember(path string) {
	recent := slices.Insert(slices.DeleteFunc(slices.Clone(p.recent()), func(old string) bool { return old == path }), 0, path)
	p.SetStringList(recentKey, recent[:min(len(recent), mostRecent)])
}

func (p preferences) size() fyne.Size {
	return fyne.NewSize(float32(p.IntWithFallback(widthKey, 1280)), float32(p.IntWithFallback(heightKey, 700)))
}

func (p preferences) setSize(size fyne.Size) {
	p.SetInt(widthKey, int(size.Width))
	p.SetInt(heightKey, int(size.Height))
}
