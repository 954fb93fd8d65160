package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/review"
)

func init() { commands = append(commands, newWhyCommand) }

func newWhyCommand() *cobra.Command {
	var when moment
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "why RECORDING UNIT",
		Short:   "Say what a unit was doing, what it knew, and why",
		Example: `  opfor why ridge.opfor "1 Tank Plt" --at 12m`,
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withAttempt(cmd, args[0], when.attempt, func(a *recording.Attempt) error {
				tick, err := when.tick(a, a.End)
				if err != nil {
					return err
				}
				explanation, err := review.Explain(a, args[1], a.Recording().Time(tick))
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
	when.register(cmd, "the `TIME` or bookmark to explain, such as 12m or 12:30 (default the end)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}
