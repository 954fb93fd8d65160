package control

import (
	"slices"
	"strings"
	"testing"

	"github.com/opfor/opfor/scenario/exercise/console"
	"github.com/opfor/opfor/ui/text"
)

func TestEveryOfferIsACommandWithAFormInChinese(t *testing.T) {
	text.Use(text.Chinese)
	defer text.Use(text.English)
	commands := console.New(nil, nil)
	for areTasks, offers := range map[bool][]offer{true: slices.Concat(atPointer, tasks, rules), false: slices.Concat(handling, interventions, general)} {
		for _, offer := range offers {
			f := commands.Describe(offer.command, areTasks)
			if f == nil {
				t.Fatalf("the console has no %s", offer.command)
			}
			for _, p := range f.Params {
				for _, english := range []string{f.Doc, "word: " + strings.ReplaceAll(p.Name, "_", " "), p.Doc} {
					if english != "" && text.T(english) == english {
						t.Errorf("no Chinese for %q", english)
					}
				}
			}
		}
	}
}
