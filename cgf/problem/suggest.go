package problem

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the end of a message about an unknown word: `; did you mean "T-72B"?`, or nothing if no choice is close.
func Suggest(word string, choices []string) string {
	if closest, ok := Closest(word, choices); ok {
		return fmt.Sprintf("; did you mean %q?", closest)
	}
	return ""
}

// longestWord bounds the work: nothing longer is a slip of the finger.
const longestWord = 100

// Closest returns the choice that a word is most likely a slip for. Of equally close ones, the first in the alphabet wins.
func Closest(word string, choices []string) (closest string, ok bool) {
	word = Fold(word)
	letters := utf8.RuneCountInString(word)
	if letters == 0 || letters > longestWord {
		return "", false
	}
	allowed := min(max(1, (letters+2)/3), 3)
	best := allowed + 1
	for _, choice := range choices {
		folded := Fold(choice)
		distance := levenshtein.ComputeDistance(word, folded)
		if min(len(word), len(folded)) >= 3 && (strings.HasPrefix(folded, word) || strings.HasPrefix(word, folded)) {
			distance = min(distance, allowed)
		}
		if distance < letters && (distance < best || distance == best && choice < closest) {
			closest, best = choice, distance
		}
	}
	return closest, best <= allowed
}

// Fold reduces a keyword or a type's name to its letters and digits in lower case, so that "T-72B" and "t72b" are the same.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, word)
}
