package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/review"
)

func init() { commands = append(commands, newWhyCommand) }

func newWhyCommand() *cobra.Command {
	var at time.Duration
	var attempt int
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "why RECORDING UNIT",
		Short:   "Say what a unit was doing, what it knew, and why",
		Example: `  opfor why ridge.opfor "1 Tank Plt" --at 12m`,
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withAttempt(cmd, args[0], attempt, func(a *recording.Attempt) error {
				if !cmd.Flags().Changed("at") {
					at = a.Recording().Time(a.End)
				}
				explanation, err := review.Explain(a, args[1], at)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), explanation)
				}
				_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(explanation.Sentences, "\n"))
				return err
			})
		},
	}
	cmd.Flags().Var((*timeFlag)(&at), "at", "the moment to explain, such as 12m or 12:30 (default the end)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	attemptFlag(cmd, &attempt)
	return cmd
}
