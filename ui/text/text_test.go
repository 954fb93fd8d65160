package text

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// sourceKeys returns where each literal that the interface translates is.
func sourceKeys(t *testing.T) map[string]token.Position {
	keys, positions := map[string]token.Position{}, token.NewFileSet()
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && len(call.Args) > 0 && isTranslation(call.Fun) {
				if literal, ok := call.Args[0].(*ast.BasicLit); ok {
					key, _ := strconv.Unquote(literal.Value)
					keys[key] = positions.Position(literal.Pos())
				}
			}
		}
		return nil
	})
	if err != nil || len(keys) == 0 {
		t.Fatalf("found %d keys: %v", len(keys), err)
	}
	return keys
}

func isTranslation(function ast.Expr) bool {
	selector, ok := function.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	from, ok := selector.X.(*ast.Ident)
	return ok && from.Name == "text" && slices.Contains([]string{"T", "F", "Key"}, selector.Sel.Name)
}

func TestAllOfTheInterfaceHasItsChinese(t *testing.T) {
	for key, at := range sourceKeys(t) {
		if chinese()[key] == "" {
			t.Errorf("%v: no Chinese for %q", at, key)
		}
	}
}

func TestChineseTakesTheSameArguments(t *testing.T) {
	verb := regexp.MustCompile(`%(?:\[\d\])?[\d.]*([sdvqgf])`)
	verbs := func(format string) (letters []string) {
		for _, match := range verb.FindAllStringSubmatch(format, -1) {
			letters = append(letters, match[1])
		}
		return letters
	}
	for english, translated := range chinese() {
		want, got := verbs(english), verbs(translated)
		if strings.Contains(translated, "%[") {
			slices.Sort(want)
			slices.Sort(got)
		}
		if !slices.Equal(want, got) {
			t.Errorf("%q takes %v, but %q takes %v", english, want, translated, got)
		}
	}
}

func TestEnglishHasOneTranslation(t *testing.T) {
	names, _ := fs.Glob(files, "zh/*.json")
	for _, name := range names {
		var words map[string]string
		data, _ := files.ReadFile(name)
		if err := json.Unmarshal(data, &words); err != nil {
			t.Fatal(err)
		}
		for english, translated := range words {
			if other := chinese()[english]; other != translated {
				t.Errorf("%s has %q as %q, but another file has %q", name, english, translated, other)
			}
		}
	}
}
