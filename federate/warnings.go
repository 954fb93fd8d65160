package federate

import (
	"fmt"
	"slices"
	"sync"
)

// warningsOfAKind keeps a noisy peer from burying the other warnings, or filling memory.
const warningsOfAKind = 20

// Warnings collects what the user should hear about, each thing once. Its zero value is ready, and it is safe for concurrent use.
type Warnings struct {
	mu    sync.Mutex
	given map[string][]string // by format
	fresh []string
}

// Addf adds a warning, unless it has been given before or its format too often.
func (w *Warnings) Addf(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	given := w.given[format]
	if len(given) == warningsOfAKind {
		return
	}
	text := fmt.Sprintf(format, args...)
	if slices.Contains(given, text) {
		return
	}
	if w.given == nil {
		w.given = map[string][]string{}
	}
	w.given[format] = append(given, text)
	if len(given)+1 == warningsOfAKind {
		text += " (no more of this kind will be shown)"
	}
	w.fresh = append(w.fresh, text)
}

// Sayf adds news that is worth telling each time that it happens.
func (w *Warnings) Sayf(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fresh = append(w.fresh, fmt.Sprintf(format, args...))
}

// Take returns the warnings added since the last call.
func (w *Warnings) Take() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	fresh := w.fresh
	w.fresh = nil
	return fresh
}
