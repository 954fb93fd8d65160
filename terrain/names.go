package terrain

import (
	"fmt"
	"slices"
	"strings"
)

// names spells the values of one enumeration.
type names[T ~uint8] struct {
	what  string
	words []string
}

func (n names[T]) name(value T) string {
	if int(value) >= len(n.words) {
		return fmt.Sprintf("%s %d", n.what, uint8(value))
	}
	return n.words[value]
}

func (n names[T]) parse(value *T, text []byte) error {
	i := slices.Index(n.words, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("no %s %q; use one of %s", n.what, text, strings.Join(n.words, ", "))
	}
	*value = T(i)
	return nil
}
