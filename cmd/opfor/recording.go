package main

import (
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/review"
)

// timeFlag is a time into an exercise: a duration such as 12m30s, or 12:30 as Opfor prints it.
type timeFlag time.Duration

func (t *timeFlag) Set(text string) error {
	duration, err := exercise.ParseTime(text)
	*t = timeFlag(duration)
	return err
}

func (t *timeFlag) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeFlag) Type() string { return "TIME" }

func attemptFlag(cmd *cobra.Command, number *int) {
	cmd.Flags().IntVar(number, "attempt", 0, "after live resets, the attempt numbered `N` (default the last)")
}

// withAttempt opens a recording, calls use with one of its attempts, and then tells of any damage that was met.
func withAttempt(cmd *cobra.Command, path string, number int, use func(*recording.Attempt) error) error {
	r, err := recording.Open(path)
	if err != nil {
		return err
	}
	defer r.Close()
	attempt, err := r.Attempt(number)
	if err != nil {
		return err
	}
	if number == 0 && len(r.Attempts) > 1 {
		cmd.PrintErrf("This is attempt %d, the last; choose another with --attempt.\n", attempt.Number)
	}
	err = use(attempt)
	tellDamage(cmd, r, err)
	return err
}

// tellDamage warns of the damage in a recording, apart from any that an error is about to tell.
func tellDamage(cmd *cobra.Command, r *recording.Reader, err error) {
	for _, message := range r.Damage() {
		if err == nil || err.Error() != message {
			cmd.PrintErrln("Warning:", message)
		}
	}
}

// save streams a result into a file, whole or not at all, or to standard output if the path is empty or "-".
func save(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(cmd.OutOrStdout())
	}
	err := review.Save(path, write)
	if errors.Is(err, review.ErrRecording) {
		return usagef("%v; give -o another name", err)
	}
	return err
}
