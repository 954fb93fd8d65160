package author

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/ui/text"
)

// These words come from the catalogue, the library and the file's own vocabulary, so no search of the source finds them.
func TestBuiltInWordsHaveTheirChinese(t *testing.T) {
	text.Use(text.Chinese)
	defer text.Use(text.English)
	var shown []string
	params := slices.Clone(behavior.Conditions())
	for _, action := range behavior.Actions() {
		shown, params = append(shown, actionTitle(action.Name)), append(params, action.Params...)
	}
	for _, doctrine := range behavior.Library() {
		shown, params = append(shown, text.Doctrine(doctrine.Name)), append(params, doctrine.Params...)
	}
	words := slices.Concat[[]string](cgf.Forces, cgf.ROEs, cgf.Postures, cgf.Formations, cgf.Skills, cgf.ObstacleKinds, catalog.Echelons[1:], featureKinds, roadClasses)
	for _, param := range params {
		shown, words = append(shown, actionTitle(param.Name)), append(words, param.Choices...)
	}
	for _, written := range words {
		shown = append(shown, text.Word(written))
	}
	for _, o := range stock(catalog.Default()) {
		if o.title == o.kind { // a designation, such as T-72B
			o.title = o.detail
		}
		shown = append(shown, o.title)
	}
	missing := map[string]bool{}
	for _, words := range shown {
		if strings.ContainsFunc(words, func(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }) {
			missing[words] = true
		}
	}
	if len(missing) > 0 {
		t.Errorf("ui/text/zh/vocabulary.json lacks %q", slices.Sorted(maps.Keys(missing)))
	}
}
