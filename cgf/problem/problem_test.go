package problem_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/opfor/opfor/cgf/problem"
)

func TestProblemsReadInOrderWithoutRepeats(t *testing.T) {
	var list problem.List
	if list.Include(nil, "a.yaml", 1); list.Err() != nil {
		t.Fatal("an empty list is an error")
	}
	list.Addf("b.yaml", 9, "late")
	list.Include(errors.Join(errors.New("plain"), fmt.Errorf("wrapped: %w", problem.List{{File: "a.lua", Message: "whole"}})), "b.yaml", 2)
	list.Addf("b.yaml", 9, "late")
	if got, want := list.Err().Error(), "b.yaml:2: plain\nb.yaml:9: late\na.lua: whole"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOnlyLikelySlipsGetASuggestion(t *testing.T) {
	choices := []string{"T-72B", "BMP-2", "heading", "at", "侦察排"}
	for word, want := range map[string]string{"T72": "T-72B", "haeding": "heading", "bmp 3": "BMP-2", "侦查排": "侦察排", "Leopard": "", "x": "", "": ""} {
		if got, _ := problem.Closest(word, choices); got != want {
			t.Errorf("%q suggests %q, want %q", word, got, want)
		}
	}
}
