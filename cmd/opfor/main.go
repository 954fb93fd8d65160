// Command opfor runs, checks and reviews exercises from the command line.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/cmd/internal/release"
)

const version = release.Version

// commands holds a constructor for each subcommand; each file adds its own.
var commands []func() *cobra.Command

func main() {
	// A steady tick allocates little, so collecting sooner costs little, and a large run's peak is a quarter lower.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(40)
	}
	os.Exit(execute())
}

// usageError marks a mistake in the command line that only a command itself can see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// failure marks an error that arose after the command line was accepted.
type failure struct{ error }

// execute returns the exit status: 0 for success, 1 for a failure and 2 for wrong usage.
func execute() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first Ctrl-C asks for a clean end; a second one kills.
	context.AfterFunc(ctx, stop)

	root := &cobra.Command{
		Use:           "opfor",
		Short:         "Opfor simulates the force that trainees fight",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	markFailures(root)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, err)
	if errors.As(err, new(failure)) {
		return 1
	}
	fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
	return 2
}

// markFailures tells the commands' own errors from cobra's, which are all about usage.
func markFailures(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		markFailures(sub)
	}
	run := cmd.RunE
	if run == nil {
		if cmd.HasParent() {
			// Cobra would answer a misspelt subcommand of a group with help and success.
			cmd.Args = cobra.NoArgs
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
		return
	}
	if accept := cmd.Args; accept != nil {
		// Cobra's own message only counts the arguments.
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			switch {
			case accept(cmd, args) == nil:
				return nil
			case len(args) == 0:
				return usagef("usage: %s", cmd.UseLine())
			}
			return usagef("usage: %s\nIt was given %q. Put a name or a position that has spaces in quotes.", cmd.UseLine(), args)
		}
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		if err == nil || errors.As(err, new(usageError)) {
			return err
		}
		return failure{err}
	}
}

// printJSON writes v as one line.
func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
