package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

// moment is the flags that choose a point in a recording to play from.
type moment struct {
	at      string
	attempt int
}

func (m *moment) register(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&m.at, "at", "", usage)
	attemptFlag(cmd, &m.attempt)
}

// tick returns the bookmark's or the time's, or the fallback if neither was given.
func (m *moment) tick(attempt *recording.Attempt, fallback cgf.Tick) (cgf.Tick, error) {
	if m.at == "" {
		return fallback, nil
	}
	var names []string
	for _, bookmark := range slices.Backward(attempt.Bookmarks) {
		if names = append(names, bookmark.Name); strings.EqualFold(bookmark.Name, m.at) {
			return bookmark.Tick, nil
		}
	}
	at, err := exercise.ParseTime(m.at)
	if err != nil {
		return 0, usagef("--at %q is neither a time, such as 12m or 12:05, nor a bookmark%s", m.at, problem.Suggest(m.at, names))
	}
	return attempt.Recording().Tick(at), nil
}
