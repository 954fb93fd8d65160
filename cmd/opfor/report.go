package main

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/review"
)

func init() { commands = append(commands, newReportCommand) }

func newReportCommand() *cobra.Command {
	var output string
	var numbers []int
	cmd := &cobra.Command{
		Use:   "report RECORDING...",
		Short: "Write the after-action review as one offline web page",
		Long:  "Write the after-action review as one offline web page. Several recordings or attempts are also set side by side.",
		Example: `  opfor report ridge.opfor -o ridge.html
  opfor report first.opfor second.opfor -o both.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var attempts []*recording.Attempt
			for _, path := range paths {
				r, err := recording.Open(path)
				if err != nil {
					return err
				}
				defer r.Close()
				defer tellDamage(cmd, r, nil)
				if len(numbers) == 0 {
					attempts = append(attempts, r.Attempts...)
				}
				for _, number := range numbers {
					attempt, err := r.Attempt(number)
					if err != nil {
						return err
					}
					attempts = append(attempts, attempt)
				}
			}
			if output == "" {
				output = strings.TrimSuffix(filepath.Base(paths[0]), filepath.Ext(paths[0])) + ".html"
			}
			err := save(cmd, output, func(w io.Writer) error { return review.Report(cmd.Context(), w, attempts) })
			if err == nil && output != "-" {
				cmd.PrintErrf("Wrote %s; open it in a browser.\n", output)
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write (default the recording's name with .html, in the current folder)")
	cmd.Flags().IntSliceVar(&numbers, "attempt", nil, "after live resets, only the attempts numbered `N,...` (default all)")
	return cmd
}
