// Package problem reports what is wrong with the files that people write, all at once and each at its line.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Problem is one thing wrong with a file.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"` // from 1; 0 for the file as a whole
	Message string `json:"message"`
}

// Error returns FILE:LINE: message.
func (p Problem) Error() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// List is every problem found. As an error it reads one problem a line.
type List []Problem

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Addf adds a problem.
func (l *List) Addf(file string, line int, format string, args ...any) {
	*l = append(*l, Problem{file, line, fmt.Sprintf(format, args...)})
}

// Include adds the problems that an error holds. One that names no place of its own is put at the file and line given.
func (l *List) Include(err error, file string, line int) {
	var list List
	var one Problem
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			l.Include(err, file, line)
		}
		return
	}
	switch {
	case errors.As(err, &list):
		*l = append(*l, list...)
	case errors.As(err, &one):
		*l = append(*l, one)
	case err != nil:
		l.Addf(file, line, "%v", err)
	}
}

// Err returns nil for an empty list. Otherwise it returns the problems without repeats, file by file and in order of line.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	rank := map[string]int{}
	seen := map[Problem]bool{}
	var sorted List
	for _, p := range l {
		if _, ok := rank[p.File]; !ok {
			rank[p.File] = len(rank)
		}
		if !seen[p] {
			seen[p] = true
			sorted = append(sorted, p)
		}
	}
	slices.SortStableFunc(sorted, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(rank[a.File], rank[b.File]), cmp.Compare(a.Line, b.Line))
	})
	return sorted
}
