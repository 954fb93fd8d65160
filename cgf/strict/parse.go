// Package strict reads the YAML that people write into Go structs, and reports every mistake with its line.
//
// Parse makes a tree that keeps lines, order and comments, so that an editor can change it and write it back. A Decoder fills
// structs from that tree, led by their fields' tags:
//
//	Name string `yaml:"name,required,short" help:"what it is called"`
//
// A required key must be given. A single value in place of the whole mapping sets the short key. An embedded struct's keys count
// as the outer one's. Letter case, hyphens, underscores and spaces in keys make no difference, a single value stands for a
// list of one, and a key with no value is as if absent. The help tag describes the key to those who write it.
package strict

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/cgf/problem"
)

// The limits of a file. They bound the time and memory that reading it can take.
const (
	MaxBytes  = 32 << 20
	MaxValues = 4_000_000 // keys and values, with aliases written out
	MaxDepth  = 64        // lists and mappings within one another
)

// Parse returns the top value of a file, or a problem.Problem.
func Parse(file string, text []byte) (*yaml.Node, error) {
	refuse := func(line int, format string, args ...any) (*yaml.Node, error) {
		return nil, problem.Problem{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
	}
	if len(text) > MaxBytes {
		return refuse(0, "the file is larger than the limit of %d MB", MaxBytes>>20)
	}
	if bytes.Count(text, []byte(","))+bytes.Count(text, []byte("\n")) > MaxValues {
		return refuse(0, "the file has more than the limit of %d values", MaxValues)
	}

	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return refuse(1, "the file is empty")
	}
	for err == nil {
		var next yaml.Node
		if err = decoder.Decode(&next); err == nil && !absent(next.Content[0]) {
			return refuse(next.Line, "a second document starts here; remove the ---")
		}
	}
	if !errors.Is(err, io.EOF) {
		line, message := explain(err, text)
		return refuse(line, "%s", message)
	}

	root := document.Content[0]
	var size measure
	if culprit := size.walk(root, 1); culprit != nil && size.values > MaxValues {
		return refuse(culprit.Line, "with its aliases written out, the file has more than the limit of %d values", MaxValues)
	} else if culprit != nil {
		return refuse(culprit.Line, "values are nested deeper than the limit of %d, or an alias contains itself", MaxDepth)
	}
	return root, nil
}

var syntaxError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// explain turns the library's error into a line and advice.
func explain(err error, text []byte) (line int, message string) {
	message = err.Error()
	if parts := syntaxError.FindStringSubmatch(message); parts != nil {
		line, _ = strconv.Atoi(parts[1])
		message = parts[2]
	}
	// Text from a mail or a word processor has spaces that YAML takes for letters. The library may stop a line after them.
	before, _, odd := bytes.Cut(text, []byte("\u00a0"))
	switch oddLine := bytes.Count(before, []byte("\n")) + 1; {
	case odd && (oddLine == line || oddLine == line-1):
		line, message = oddLine, "this line has a no-break space, as pasted text may; type an ordinary one in its place"
	case strings.Contains(message, "UTF-8") || strings.Contains(message, "Unicode character"):
		for content := range bytes.Lines(text) {
			if line++; !utf8.Valid(content) {
				break
			}
		}
		message = "this is not UTF-8 text; save the file as UTF-8"
	case strings.Contains(message, "cannot start any token") || strings.Contains(message, "tab character"):
		message += "; indent with spaces, not tabs, and quote text that starts with a sign"
	case strings.Contains(message, "mapping values are not allowed"):
		message += "; check the indentation, and quote text that has a colon"
	case strings.Contains(message, "did not find expected"):
		message += "; check the indentation, brackets and quotes from here on"
	}
	return max(line, 1), message
}

// measure counts a tree's values as a Decoder will meet them.
type measure struct{ values int }

// walk returns the node at which a limit is passed, if any.
func (m *measure) walk(n *yaml.Node, depth int) *yaml.Node {
	// Long text counts as many values, or aliases of it could stand for gigabytes.
	if m.values += 1 + len(n.Value)/64; m.values > MaxValues || depth > MaxDepth {
		return n
	}
	if n.Alias != nil && m.walk(n.Alias, depth) != nil {
		return n
	}
	for _, child := range n.Content {
		if culprit := m.walk(child, depth+1); culprit != nil {
			return culprit
		}
	}
	return nil
}
