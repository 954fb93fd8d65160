// Package text translates the interface. The English is the key, and the files in zh hold the Simplified Chinese.
package text

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// Language is a language of the interface, by its BCP 47 tag.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh-Hans"
)

//go:embed zh/*.json
var files embed.FS

var inChinese atomic.Bool

var chinese = sync.OnceValue(func() map[string]string {
	words := map[string]string{}
	names, _ := fs.Glob(files, "zh/*.json")
	for _, name := range names {
		data, _ := files.ReadFile(name)
		if err := json.Unmarshal(data, &words); err != nil {
			panic(fmt.Errorf("%s: %w", name, err)) // the files are compiled in
		}
	}
	return words
})

// Use sets the language of all later translations.
func Use(l Language) { inChinese.Store(l == Chinese) }

// Current returns the language in use.
func Current() Language {
	if inChinese.Load() {
		return Chinese
	}
	return English
}

// T translates English. What has no translation stays as it is.
func T(english string) string {
	if inChinese.Load() {
		if translated, ok := chinese()[english]; ok {
			return translated
		}
	}
	return english
}

// F translates a format and fills it in.
func F(format string, args ...any) string { return fmt.Sprintf(T(format), args...) }

// Key marks English that a table holds, to be given to T later, so that the test of the translations finds it.
func Key(english string) string { return english }

// Word returns a key or a value of a file, such as hull-down, as people read it. Such words are translated apart from the
// interface's own, since many are spelt alike and mean something else: the doctrine "delay" is not a trigger's delay.
func Word(written string) string {
	spaced := strings.NewReplacer("_", " ", "-", " ").Replace(written)
	if key := "word: " + strings.ToLower(spaced); T(key) != key {
		return T(key)
	}
	return Capitalised(spaced)
}

// Doctrine returns the title of a doctrine: a library name as a word, and a script by its file's name.
func Doctrine(name string) string {
	if strings.EqualFold(filepath.Ext(name), ".lua") {
		return filepath.Base(name)
	}
	return Word(name)
}

// Capitalised returns words with their first letter in upper case.
func Capitalised(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + words[size:]
}
