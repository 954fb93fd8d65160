// Package enum gives small enumerations the words that users type and read.
package enum

import (
	"fmt"
	"strings"
)

// Names lists an enumeration's words in the order of its values.
type Names[T ~uint8] []string

// Of returns the word for a value.
func (n Names[T]) Of(value T) string {
	if int(value) < len(n) {
		return n[value]
	}
	return fmt.Sprintf("unknown(%d)", uint8(value))
}

// Parse sets value from its word. Letter case, and spaces or underscores for hyphens, make no difference.
func (n Names[T]) Parse(text []byte, value *T) error {
	for i, name := range n {
		if strings.EqualFold(hyphenate.Replace(name), hyphenate.Replace(strings.TrimSpace(string(text)))) {
			*value = T(i)
			return nil
		}
	}
	return fmt.Errorf("%q is not one of %s", text, strings.Join(n, ", "))
}

var hyphenate = strings.NewReplacer(" ", "-", "_", "-")
