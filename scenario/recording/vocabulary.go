package recording

import (
	"slices"

	"github.com/opfor/opfor/cgf"
)

// Chunks hold enumerations as the numbers of the build that wrote them, and the words table says what each number meant.
// A later build may therefore renumber them freely, though it must keep the words.
const (
	kindWords = iota
	resultWords
	damageWords
	levelWords
	forceWords
	postureWords
	vocabularyCount
)

var vocabularies = [vocabularyCount]struct {
	name  string
	words []string
}{
	kindWords:    {"kind", cgf.EventKinds},
	resultWords:  {"result", cgf.Results},
	damageWords:  {"damage", cgf.Damages},
	levelWords:   {"level", cgf.Levels},
	forceWords:   {"force", cgf.Forces},
	postureWords: {"posture", cgf.Postures},
}

// dictionary turns a file's codes into this build's values.
type dictionary struct {
	values    [vocabularyCount][256]uint8
	knownKind [256]bool // events of a kind that a later release added are passed over
	foreign   bool      // some code differs from this build's
}

func (s *store) addWords() {
	for _, v := range vocabularies {
		for code, word := range v.words {
			s.add("words", v.name, code, word)
		}
	}
}

func (r *Reader) readWords() error {
	var name, word string
	var code uint8
	d := &r.dictionary
	return scan(r.db, "SELECT vocabulary, code, word FROM words", []any{&name, &code, &word}, func() {
		for i, v := range vocabularies {
			if v.name != name {
				continue
			}
			value := slices.Index(v.words, word)
			d.values[i][code] = uint8(max(value, 0))
			d.foreign = d.foreign || value != int(code)
			if i == kindWords {
				d.knownKind[code] = value >= 0
			}
		}
	})
}
